#include "causes/drain/drain_rules.h"

#include <array>
#include <utility>

#include "causes/drain/gaps.h"
#include "causes/drain/kinds.h"
#include "objects/selector.h"
#include "objects/string_fields.h"
#include "values/interruption.h"

namespace kverdict::causes::drain {
namespace {

using kube::Field;

constexpr std::array<kube::Choice<Behavior>, 3> kBehaviors = {{
    {"Drain", Behavior::kDrain},
    {"Skip", Behavior::kSkip},
    {"WaitCompleted", Behavior::kAwait},
}};

struct Label {
  bool known = false;
  std::optional<absl::string_view> value = {};
};

Label LabelOf(const Labelled& labelled, absl::string_view key) {
  // The API server gives it to every Namespace.
  if (labelled.kind == &kNamespace && key == "kubernetes.io/metadata.name") {
    return {true, labelled.name};
  }
  if (labelled.object == nullptr) return {};
  const kube::Json* label = labelled.object->json["metadata"]["labels"].Find(key);
  if (label == nullptr) return {true};
  return {!kube::IsMasked(label->text()), label->text()};
}

Match Both(const Match& a, const Match& b) {
  return {a.possible && b.possible, a.turns_on != nullptr ? a.turns_on : b.turns_on};
}

}  // namespace

DrainRule::DrainRule(const kube::Object& object, const kube::Doubts& doubts) {
  kube::Reading reading(object);
  const Field spec = reading.root()["spec"];
  machines_ = ReadEntries(spec["machines"], "clusterSelector");
  pods_ = ReadEntries(spec["pods"], "namespaceSelector");
  treatment_.unknown = Unreliable(doubts, kDrainRule, reading);
  // Its name gives its rank.
  if (masked_ || kube::IsMasked(object.name)) treatment_.unknown = Masked(kDrainRule, object);
  if (treatment_.unknown) {
    machines_.clear();
    pods_.clear();
    return;
  }
  treatment_.rule = &object;
  treatment_.behavior = kube::RequiredChoice(spec["drain"]["behavior"], kBehaviors);
  if (treatment_.behavior == Behavior::kDrain) {
    treatment_.order = spec["drain"]["order"].Int32().value_or(0);
  }
  treatment_.unknown = Unreliable(doubts, kDrainRule, reading);
}

DrainRule::Terms DrainRule::ReadTerms(const Field& selector) {
  // This also checks it.
  masked_ |= kube::Selector::Read(selector).masked();
  Terms terms;
  for (const auto& [key, value] : selector["matchLabels"].Members()) {
    Term& term = terms.emplace_back();
    term.key = key;
    term.values.insert(value.String());
  }
  for (const Field& expression : selector["matchExpressions"].Items()) {
    const absl::string_view name = expression["operator"].String();
    Term& term = terms.emplace_back();
    term.key = expression["key"].String();
    term.wanted = name == "In" || name == "Exists";
    for (const Field& value : expression["values"].Items()) term.values.insert(value.String());
  }
  return terms;
}

std::vector<DrainRule::Entry> DrainRule::ReadEntries(const Field& list,
                                                     absl::string_view outer_key) {
  const std::vector<Field> items = list.Items();
  std::vector<Entry> entries;
  entries.reserve(items.size());
  for (const Field& item : items) {
    entries.push_back({ReadTerms(item["selector"]), ReadTerms(item[outer_key])});
  }
  return entries;
}

Match DrainRule::MatchTerms(const Terms& terms, const Labelled& labelled) {
  Match match;
  for (const Term& term : terms) {
    const Label label = LabelOf(labelled, term.key);
    const bool has = label.value && (term.values.empty() || term.values.contains(*label.value));
    if (!label.known) {
      match.turns_on = &labelled;
    } else if (has != term.wanted) {
      return {.possible = false};
    }
  }
  return match;
}

Match DrainRule::MatchAny(const std::vector<Entry>& entries, const Labelled& own,
                          const Labelled& outer) {
  Match best = {.possible = entries.empty()};
  for (const Entry& entry : entries) {
    if (Interrupted(1 + entry.own.size() + entry.outer.size())) break;
    const Match match = Both(MatchTerms(entry.own, own), MatchTerms(entry.outer, outer));
    if (!match.possible) continue;
    if (match.turns_on == nullptr) return match;
    best = match;
  }
  return best;
}

Match DrainRule::MatchMachine(const Labelled& machine, const Labelled& cluster) const {
  return MatchAny(machines_, machine, cluster);
}

Match DrainRule::MatchPod(const Labelled& pod, const Labelled& its_namespace) const {
  return MatchAny(pods_, pod, its_namespace);
}

MachineRules::MachineRules(const std::vector<DrainRule>& rules, const Labelled& machine,
                           const Labelled& cluster) {
  for (const DrainRule& rule : rules) {
    if (Interrupted()) break;
    const Match match = rule.MatchMachine(machine, cluster);
    if (match.possible) applying_.push_back({&rule, match});
  }
}

Treatment MachineRules::For(const Labelled& pod, const Labelled& its_namespace) const {
  for (const Applying& applying : applying_) {
    const Match match = Both(applying.match, applying.rule->MatchPod(pod, its_namespace));
    if (!match.possible) continue;
    if (match.turns_on == nullptr) return applying.rule->treatment();
    const Labelled& unknown = *match.turns_on;
    Gap gap = unknown.object == nullptr ? Lacking(*unknown.kind, unknown.name)
                                        : Masked(*unknown.kind, *unknown.object);
    gap.clause += ", whose labels a MachineDrainRule asks about";
    return {.unknown = std::move(gap)};
  }
  return {};
}

}  // namespace kverdict::causes::drain
