#include "restrictions/pod.h"

#include <algorithm>
#include <array>

#include "restrictions/steps.h"
#include "restrictions/wording.h"

namespace kverdict::restrictions {
namespace {

constexpr std::array kGuards = {CheckPodRanges, CheckQuotas, CheckNodes, CheckHpaTargets};

// The most that the pod needs at any one time: while an init container runs beside the sidecars
// started before it, or once everything runs.
Amount PodTotal(const std::vector<Container>& containers, Values Container::* values, Field field) {
  bool any_set = false;
  int64_t ordinary = 0;
  int64_t sidecars = 0;
  int64_t init_peak = 0;
  for (const bool from_template : {false, true}) {  // Injected init containers start first.
    for (const Container& container : containers) {
      if (container.in_template() != from_template) continue;
      const Amount amount = (container.*values)[field];
      any_set |= amount.has_value();
      if (container.is_plain_init()) {
        init_peak = std::max(init_peak, sidecars + amount.value_or(0));
      } else {
        (container.is_native_sidecar() ? sidecars : ordinary) += amount.value_or(0);
      }
    }
  }
  return any_set ? Amount(std::max(init_peak, ordinary + sidecars)) : std::nullopt;
}

}  // namespace

PodRound::PodRound(Evaluation& run) : run_(run) {
  for (const Field field : kFields) {
    old_totals_[field] = PodTotal(run.containers, &Container::current, field);
    new_totals_[field] = PodTotal(run.containers, &Container::values, field);
    for (const Container& container : run.containers) {
      changed_[ResourceOf(field)] |= container.values[field] != container.current[field];
      if (lacking_[field] == nullptr && container.in_pod() && !container.values[field]) {
        lacking_[field] = &container;
      }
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
