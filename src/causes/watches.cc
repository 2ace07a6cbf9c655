#include "causes/watches.h"

#include <algorithm>

#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/health_check.h"
#include "decisions/remediation/reader/reader.h"
#include "values/interruption.h"

namespace kverdict::causes {
namespace {

using kube::Object;

constexpr size_t kVerdictsPerMachine = 8;
constexpr size_t kSpareVerdicts = 4096;

kube::Kind MachinesOf(const Object& check) { return {check.group, "Machine"}; }

std::pair<absl::string_view, absl::string_view> PlaceOf(const Object& object) {
  return {object.group, kube::NamespaceOrDefault(object.namespace_name)};
}

}  // namespace

Watches::Watches(const kube::Dump& dump, absl::Span<const Selected> selected,
                 const Namespaces& namespaces, size_t machine_count)
    : index_(dump.index), budget_(kVerdictsPerMachine * machine_count + kSpareVerdicts) {
  absl::flat_hash_map<const Object*, const v1::DecisionResult*> decided;
  for (const Selected& subject : selected) {
    if (subject.result->decision() != v1::DECISION_REMEDIATION) continue;
    decided.emplace(subject.object, subject.result);
  }
  const auto visit = [&](const kube::SubjectId& id, const kube::DecideSubject& decide) {
    if (!namespaces.contains(kube::NamespaceOrDefault(id.namespace_name)) || Interrupted()) return;
    if (const auto found = decided.find(id.object); found != decided.end()) {
      const v1::DecisionResult& result = *found->second;
      return Add(*id.object, result.has_remediation() ? &result.remediation() : nullptr);
    }
    if (!MaySpend(*id.object)) return;
    v1::DecisionResult& result = hidden_.emplace_back();
    if (!decide(result).ok()) result.Clear();
    budget_ -= std::min(budget_, static_cast<size_t>(result.remediation().machines_size()));
    Add(*id.object, result.has_remediation() ? &result.remediation() : nullptr);
  };
  static const auto kDecideAll = kube::RemediationReader().decide_all;
  kDecideAll({dump.index, dump.now, dump.nodes_complete, dump.options, visit});
}

absl::Span<const Watch> Watches::Of(const Object& machine) const {
  const auto found = by_machine_.find(&machine);
  return found == by_machine_.end() ? absl::Span<const Watch>() : found->second;
}

bool Watches::AreAllKnown(const Object& machine) const {
  const kube::Kind checks = kube::remediation::HealthCheckKind(machine.group);
  return !kube::IsMasked(machine.name) && !incomplete_.contains(PlaceOf(machine)) &&
         index_.doubts().MayLack(checks, machine.namespace_name) == nullptr;
}

bool Watches::MaySpend(const Object& check) {
  if (budget_ == 0) incomplete_.insert(PlaceOf(check));
  return budget_ > 0;
}

void Watches::Add(const Object& check, const v1::EvaluateRemediationResponse* answer) {
  if (answer == nullptr || answer->paused()) return AddBySelector(check, answer);
  for (const v1::RemediationVerdict& verdict : answer->machines()) {
    const Object* machine = index_.Find(MachinesOf(check), check.namespace_name, verdict.name());
    if (machine != nullptr) by_machine_[machine].push_back({&check, answer, &verdict});
  }
}

void Watches::AddBySelector(const Object& check, const v1::EvaluateRemediationResponse* answer) {
  if (!MaySpend(check)) return;
  const auto read = kube::remediation::ReadHealthCheck(check);
  if (!read.ok() || read->selector.masked()) {
    incomplete_.insert(PlaceOf(check));
    return;
  }
  std::optional<kube::LabelIndex>& labels = labels_[PlaceOf(check)];
  if (!labels) labels.emplace(index_.In(MachinesOf(check), check.namespace_name));
  const std::vector<const Object*> machines = labels->Select(read->selector);
  budget_ -= std::min(budget_, machines.size());
  for (const Object* machine : machines) by_machine_[machine].push_back({&check, answer, nullptr});
}

}  // namespace kverdict::causes
