#include "decisions/restrictions/reader/placement/scheduling.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/string_fields.h"
#include "values/interruption.h"

namespace kverdict::kube::restrictions {
namespace {

using Operator = Requirement::Operator;

constexpr std::array<Choice<absl::string_view>, 1> kNodeFields = {
    {{"metadata.name", kNodeNameKey}}};
constexpr std::array<Choice<Operator>, 4> kTolerationOperators = {{
    {"Equal", Operator::kIn},
    {"Exists", Operator::kExists},
    {"Gt", Operator::kGt},
    {"Lt", Operator::kLt},
}};

Scheduling::Term ReadTerm(const Field& field) {
  Scheduling::Term term;
  for (const Field& expression : field["matchExpressions"].Items()) {
    term.push_back(Requirement::Read(ReadName(expression["key"]), expression));
  }
  for (const Field& expression : field["matchFields"].Items()) {
    term.push_back(Requirement::Read(RequiredChoice(expression["key"], kNodeFields), expression));
  }
  return term;
}

Toleration ReadToleration(const Field& field) {
  const Operator op = OptionalChoice(field["operator"], kTolerationOperators);  // Else Equal.
  return {{field["key"].String(), op, {field["value"].String()}}, field["effect"].String()};
}

std::optional<absl::string_view> LabelOf(const Object& node, absl::string_view key) {
  if (key == kNodeNameKey) return node.name;
  const Json* label = node.json["metadata"]["labels"].Find(key);
  return label == nullptr ? std::nullopt : std::optional(label->text());
}

bool MatchesAll(const Scheduling::Term& term, const Object& node) {
  return !Interrupted(term.size()) &&
         std::ranges::all_of(term, [&](const Requirement& requirement) {
           return requirement.Matches(LabelOf(node, requirement.key));
         });
}

bool Offers(const Object& node, const std::string& resource, int64_t count) {
  const Json* offered = node.json["status"]["allocatable"].Find(resource);
  // Every kubelet has ephemeral storage, though not every one reports it.
  if (offered == nullptr) return resource == "ephemeral-storage";
  return ParseQuantity(offered->text(), Scale::kOne, AboveMax::kSaturate).value_or(0) >= count;
}

bool Tolerates(const Toleration& toleration, const Taint& taint) {
  if (!toleration.effect.empty() && toleration.effect != taint.effect) return false;
  return toleration.ToleratesEveryKey() ||
         (toleration.taint.key == taint.key && toleration.taint.Matches(taint.value));
}

}  // namespace

std::vector<Taint> ReadBlockingTaints(const Field& node) {
  std::vector<Taint> taints;
  for (const Field& field : node["spec"]["taints"].Items()) {
    const Taint taint{field["key"].String(), field["value"].String(), field["effect"].String()};
    if ((taint.effect == "NoSchedule" || taint.effect == "NoExecute") &&
        !absl::StartsWith(taint.key, "node.kubernetes.io/")) {
      taints.push_back(taint);
    }
  }
  return taints;
}

bool Toleration::ToleratesEveryKey() const {
  return taint.key.empty() && taint.op == Operator::kExists;
}

Scheduling Scheduling::Read(const Field& pod_spec) {
  const Field required =
      pod_spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  Scheduling scheduling;
  scheduling.Select(pod_spec["nodeSelector"]);
  if (required.present()) {
    std::vector<Term>& terms = scheduling.affinity.emplace();
    for (const Field& field : required["nodeSelectorTerms"].Items()) {
      // To the scheduler, an empty term matches no Node.
      if (Term term = ReadTerm(field); !term.empty()) terms.push_back(std::move(term));
    }
  }
  required.json().AppendTo(scheduling.key);
  scheduling.Tolerate(pod_spec["tolerations"]);
  if (const Field name = pod_spec["nodeName"]; !name.String().empty()) {
    scheduling.node_selector.push_back({kNodeNameKey, Operator::kIn, {name.String()}});
    name.json().AppendTo(scheduling.key);
  }
  return scheduling;
}

void Scheduling::Select(const Field& labels) {
  for (const auto& [label, value] : labels.Members()) {
    node_selector.push_back({label, Operator::kIn, {value.String()}});
  }
  labels.json().AppendTo(key);
}

void Scheduling::SelectByOtherKeys(const Field& labels) {
  absl::flat_hash_set<absl::string_view> known;
  for (const Requirement& requirement : node_selector) known.insert(requirement.key);
  for (const auto& [label, value] : labels.Members()) {
    if (known.contains(label)) continue;
    node_selector.push_back({label, Operator::kIn, {value.String()}});
    absl::StrAppend(&key, "=", label.size(), ":", label);
    value.json().AppendTo(key);
  }
}

void Scheduling::Tolerate(const Field& list) {
  for (const Field& field : list.Items()) tolerations.push_back(ReadToleration(field));
  list.json().AppendTo(key);
}

void Scheduling::Need(absl::string_view resource, int64_t count) {
  needs.emplace_back(std::string(resource), count);
  absl::StrAppend(&key, "+", resource.size(), ":", resource, count);
}

bool Scheduling::Admits(const Object& node, const std::vector<Taint>& taints) const {
  if (Interrupted(1 + needs.size() + taints.size() * tolerations.size())) return false;
  const auto tolerated = [&](const Taint& taint) {
    return std::ranges::any_of(
        tolerations, [&](const Toleration& toleration) { return Tolerates(toleration, taint); });
  };
  const auto offered = [&](const auto& need) { return Offers(node, need.first, need.second); };
  return MatchesAll(node_selector, node) && std::ranges::all_of(needs, offered) &&
         std::ranges::all_of(taints, tolerated);
}

AnyTerm::AnyTerm(std::vector<const Scheduling::Term*> terms) : terms_(std::move(terms)) {
  constexpr size_t kFew = 8;
  if (terms_.size() <= kFew) return;
  for (const Scheduling::Term* term : terms_) {
    for (const Requirement& requirement : *term) keys_.insert(requirement.key);
  }
}

bool AnyTerm::Matches(const Object& node) {
  const auto test = [&] {
    return std::ranges::any_of(terms_, [&](const auto* term) { return MatchesAll(*term, node); });
  };
  if (keys_.empty()) return test();
  std::string labels;
  const auto add = [&](absl::string_view key, absl::string_view value) {
    if (keys_.contains(key))
      absl::StrAppend(&labels, key.size(), ":", key, value.size(), ":", value);
  };
  add(kNodeNameKey, node.name);
  for (const Json& label : node.json["metadata"]["labels"].children())
    add(label.key(), label.text());
  const auto [known, added] = by_labels_.try_emplace(std::move(labels));
  if (added) known->second = test();
  return known->second;
}

}  // namespace kverdict::kube::restrictions
