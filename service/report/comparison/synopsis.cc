#include "report/comparison/synopsis.h"

#include <algorithm>
#include <array>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "report/comparison/digest.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

constexpr size_t kMaxGates = 10;

// What a new finding of a Machine means for it. The first whose prefix fits counts.
struct Consequence {
  absl::string_view prefix;
  absl::string_view state;  // Follows "would be" or "are". Empty: it is not worth a clause.
};

constexpr absl::string_view kHeldByBudget = "held in the drain by a disruption budget";
constexpr absl::string_view kDrainUnknown = "drained with a result that the input does not show";
constexpr absl::string_view kOwnerUnknown =
    "left to an owner whose decision the input does not show";
constexpr auto kConsequences = std::to_array<Consequence>({
    {"cause.unwatched", "repaired by no health check"},
    {"cause.selector-misses", "repaired by no health check"},
    {"owner.replace", "next for the owner to replace"},
    {"owner.etcd-unconfirmed", kOwnerUnknown},
    {"owner.external-etcd", kOwnerUnknown},
    {"owner.unobserved", "left to an owner that the input does not show in full"},
    {"owner.unsupported", "left to an owner whose rules are not known"},
    {"owner.", "held back by the owner"},
    {"drain.budget-", kHeldByBudget},
    {"drain.several-budgets", kHeldByBudget},
    {"drain.pod-unready", kHeldByBudget},
    {"drain.unobserved", kDrainUnknown},
    {"drain.incomplete", kDrainUnknown},
    {"drain.clear", ""},
    {"drain.skipped", ""},
    {"drain.timed-out", ""},
    {"drain.deadline", ""},
    {"drain.", "held in the drain"},
});

// The first entry with the same words, so that they share a clause. Past the end if there is none.
size_t ConsequenceOf(absl::string_view rule) {
  const auto fits = [rule](const Consequence& each) { return absl::StartsWith(rule, each.prefix); };
  const auto found = std::ranges::find_if(kConsequences, fits);
  if (found == kConsequences.end() || found->state.empty()) return kConsequences.size();
  return static_cast<size_t>(std::ranges::find(kConsequences, found->state, &Consequence::state) -
                             kConsequences.begin());
}

absl::string_view GateOf(const v1::DecisionResult& result) {
  if (!result.has_remediation()) return "";
  const v1::EvaluateRemediationResponse& answer = result.remediation();
  if (answer.paused()) return "paused";
  if (!answer.allowed()) return "blocked";
  return answer.advisory() ? "only advice, for lack of evidence" : "allowed to remediate";
}

}  // namespace

void Synopsis::Add(const Change& change, const v1::DecisionResult* before,
                   const v1::DecisionResult* after) {
  ++counts_[change.presence];
  if (after == nullptr) return;
  const v1::DecisionResult& earlier =
      before != nullptr ? *before : v1::DecisionResult::default_instance();
  if (after->has_error() && !earlier.has_error()) ++unanswered_;
  if (after->has_remediation()) {
    AddGate(earlier, *after);
    AddMachines(earlier, *after);
  }
  const v1::Subject& subject = after->subject();
  if (subject.kind() != "Machine") return;
  for (const decisions::Note& note : change.new_findings) {
    const size_t place = ConsequenceOf(note.rule);
    if (place == kConsequences.size()) continue;
    consequences_[place].emplace(subject.name(), subject.namespace_());
  }
}

void Synopsis::AddGate(const v1::DecisionResult& before, const v1::DecisionResult& after) {
  const v1::EvaluateRemediationResponse& answer = after.remediation();
  const bool same = GateOf(before) == GateOf(after);
  if (same && answer.allowed() && !answer.advisory()) return;
  const absl::string_view changed = hypothetical_ ? "would be" : "is";
  const absl::string_view unchanged = hypothetical_ ? "would stay" : "stays";
  std::string clause = absl::StrCat("health check ", after.subject().name(), " ",
                                    same ? unchanged : changed, " ", GateOf(after));
  if (const v1::RemediationCounts& counts = answer.counts(); !answer.paused()) {
    absl::StrAppend(&clause, ", with ", int64_t{counts.unhealthy()} + counts.pending(), " of ",
                    counts.total(), " not healthy");
  }
  gates_.push_back(std::move(clause));
}

void Synopsis::AddMachines(const v1::DecisionResult& before, const v1::DecisionResult& after) {
  absl::flat_hash_map<absl::string_view, const v1::RemediationVerdict*> earlier;
  for (const v1::RemediationVerdict& machine : before.remediation().machines()) {
    earlier.emplace(machine.name(), &machine);
  }
  const absl::string_view namespace_name = after.subject().namespace_();
  for (const v1::RemediationVerdict& machine : after.remediation().machines()) {
    const auto found = earlier.find(machine.name());
    const v1::RemediationVerdict& was =
        found == earlier.end() ? v1::RemediationVerdict::default_instance() : *found->second;
    if (machine.health() == v1::MACHINE_HEALTH_SUSPECT && was.health() != machine.health()) {
      suspects_.emplace(machine.name(), namespace_name);
    }
    const absl::string_view repair = RepairWords(machine.action());
    if (repair == RepairWords(was.action())) continue;
    if (!repair.empty()) {
      repairs_[repair].emplace(machine.name(), namespace_name);
    } else if (machine.action() == v1::REMEDIATION_ACTION_NONE &&
               machine.health() != v1::MACHINE_HEALTH_DELETING) {
      spared_.emplace(machine.name(), namespace_name);
    }
  }
}

std::string Synopsis::Machines(const Names& names, absl::string_view state) const {
  std::vector<absl::string_view> listed;
  listed.reserve(names.size());
  for (const auto& name : names) listed.push_back(name.first);
  const absl::string_view is = names.size() == 1 ? " is " : " are ";
  return absl::StrCat(Counted(std::ssize(names), "Machine"), hypothetical_ ? " would be " : is,
                      state, ": ", NameSome(listed));
}

std::vector<std::string> Synopsis::Clauses() const {
  std::vector<std::string> clauses = gates_;
  if (clauses.size() > kMaxGates) {
    clauses.resize(kMaxGates);
    clauses.push_back(absl::StrCat("and the gates of ", gates_.size() - kMaxGates, " more"));
  }
  if (!suspects_.empty()) clauses.push_back(Machines(suspects_, "suspect"));
  for (const auto& [words, names] : repairs_) {
    clauses.push_back(Machines(names, absl::StrCat(hypothetical_ ? "" : "due to be ", words)));
  }
  if (!spared_.empty()) clauses.push_back(Machines(spared_, "no longer due for repair"));
  for (const auto& [place, names] : consequences_) {
    clauses.push_back(Machines(names, kConsequences.at(place).state));
  }
  if (unanswered_ > 0) {
    clauses.push_back(absl::StrCat(Counted(unanswered_, "subject"), " without an answer"));
  }
  for (const auto& [presence, count] : counts_) {
    if (presence == Presence::kBoth) {
      clauses.push_back(Counted(count, "changed answer"));
    } else {
      clauses.push_back(absl::StrCat(Counted(count, "subject"),
                                     presence == Presence::kAdded ? " added" : " gone"));
    }
  }
  if (clauses.empty()) {
    clauses.emplace_back(hypothetical_ ? "no answer would change" : "no answer has changed");
  }
  return clauses;
}

}  // namespace kverdict::report
