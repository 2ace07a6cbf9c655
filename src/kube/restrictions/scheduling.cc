#include "kube/restrictions/scheduling.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "kube/restrictions/fields.h"
#include "kube/string_fields.h"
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
  const Field labels = pod_spec["nodeSelector"];
  const Field required =
      pod_spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  const Field tolerations = pod_spec["tolerations"];

  Scheduling scheduling;
  for (const auto& [key, value] : labels.Members()) {
    scheduling.node_selector.push_back({key, Operator::kIn, {value.String()}});
  }
  if (required.present()) {
    std::vector<Term>& terms = scheduling.affinity.emplace();
    for (const Field& field : required["nodeSelectorTerms"].Items()) {
      // To the scheduler, an empty term matches no Node.
      if (Term term = ReadTerm(field); !term.empty()) terms.push_back(std::move(term));
    }
  }
  for (const Field& field : tolerations.Items()) {
    scheduling.tolerations.push_back(ReadToleration(field));
  }
  for (const Field* field : {&labels, &required, &tolerations}) {
    field->json().AppendTo(scheduling.key);
  }
  return scheduling;
}

bool Scheduling::Admits(const Object& node, const std::vector<Taint>& taints) const {
  if (Interrupted(1 + taints.size() * tolerations.size())) return false;
  const auto matches = [&](const Term& term) {
    if (Interrupted(term.size())) return false;
    return std::ranges::all_of(term, [&](const Requirement& requirement) {
      return requirement.Matches(LabelOf(node, requirement.key));
    });
  };
  const auto tolerated = [&](const Taint& taint) {
    return std::ranges::any_of(
        tolerations, [&](const Toleration& toleration) { return Tolerates(toleration, taint); });
  };
  return matches(node_selector) && (!affinity || std::ranges::any_of(*affinity, matches)) &&
         std::ranges::all_of(taints, tolerated);
}

}  // namespace kverdict::kube::restrictions
