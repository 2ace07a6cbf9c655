#include "decisions/restrictions/core/pod.h"

#include <array>

#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

constexpr std::array kGuards = {CheckPodRanges, CheckUnchangedValues, CheckQuotas, CheckNodes,
                                CheckHpaTargets};

bool Lacks(const Container& container, Field field) {
  if (container.values[field] || !container.in_pod()) return false;
  const Resource resource = ResourceOf(field);
  const bool stays_zero =
      IsLimit(field) && container.zero_limit[resource] && !container.Changed(resource);
  return !stays_zero;
}

}  // namespace

// Kubernetes takes a request or a limit of 0 for none.
void QosClass::Add(const Values& container) {
  for (const Resource resource : kResources) {
    const int64_t request = container[RequestOf(resource)].value_or(0);
    const int64_t limit = container[LimitOf(resource)].value_or(0);
    any_set_ |= request > 0 || limit > 0;
    guaranteed_ &= limit > 0 && request == limit;
  }
}

absl::string_view QosClass::name() const {
  if (!any_set_) return "BestEffort";
  return guaranteed_ ? "Guaranteed" : "Burstable";
}

PodRound::PodRound(Evaluation& run) : run_(run) {
  PerField<PodTotal> old_totals;
  PerField<PodTotal> new_totals;
  ForEachInStartOrder(run.containers, [&](const Container& container) {
    const v1::ContainerRole role = container.facts->role();
    for (const Field field : kFields) {
      old_totals[field].Add(role, container.current[field]);
      new_totals[field].Add(role, container.values[field]);
    }
  });
  for (const Field field : kFields) {
    old_totals_[field] = old_totals[field].total();
    new_totals_[field] = new_totals[field].total();
  }
  for (const Container& container : run.containers) {
    for (const Resource resource : kResources) changed_[resource] |= container.Changed(resource);
    for (const Field field : kFields) {
      if (lacking_[field] == nullptr && Lacks(container, field)) lacking_[field] = &container;
    }
  }
}

int64_t PodRound::Charge(Field field, Amount total) const {
  if (IsLimit(field) && !total) return 0;
  return total.value_or(0) + run_.overhead[ResourceOf(field)].value_or(0);
}

void PodRound::Keep(Resource resource, Entry entry, Container* only) {
  entry.resource = ToProto(resource);
  if (only == nullptr) {
    entry.message += KeptOutcome(run_, "the pod", resource, new_totals_, old_totals_);
    keep_everywhere_[resource] = true;
  } else {
    entry.container = only->name();
    entry.message += KeptOutcome(run_, NameOf(*only), resource, only->values, only->current);
    keep_in_one_.emplace_back(only, resource);
  }
  run_.ledger.Add(std::move(entry));
}

void PodRound::KeepAll(const Entry& entry) {
  for (const Resource resource : kResources) {
    if (Changed(resource)) Keep(resource, entry);
  }
}

bool PodRound::Finish() {
  for (const auto& [container, resource] : keep_in_one_) container->Keep(resource);
  for (const Resource resource : kResources) {
    if (!keep_everywhere_[resource]) continue;
    for (Container& container : run_.containers) container.Keep(resource);
  }
  return !keep_in_one_.empty() || keep_everywhere_[kCpu] || keep_everywhere_[kMemory];
}

// At most four rounds: a guard about one container depends on no other, so it fires in the first or
// never, and each resource is kept everywhere only once.
void CheckPod(Evaluation& run) {
  while (true) {
    PodRound round(run);
    if (!round.Changed()) return;
    for (const auto guard : kGuards) guard(run, round);
    if (!round.Finish()) return;
  }
}

}  // namespace kverdict::restrictions
