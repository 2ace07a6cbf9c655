#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "decisions/restrictions/core/evaluation.h"

// Step 8: what its guards share.
namespace kverdict::restrictions {

// Adds up one field over a pod's containers, given in the order in which they start. The total is
// the most that the pod needs at any one time: while an init container runs beside the sidecars
// started before it, or once everything runs.
class PodTotal {
 public:
  void Add(v1::ContainerRole role, Amount amount) {
    any_set_ |= amount.has_value();
    if (role == v1::CONTAINER_ROLE_INIT) {
      init_peak_ = std::max(init_peak_, sidecars_ + amount.value_or(0));
    } else if (role == v1::CONTAINER_ROLE_SIDECAR) {
      sidecars_ += amount.value_or(0);
    } else {
      ordinary_ += amount.value_or(0);
    }
  }

  // Unset if no container sets the field.
  Amount total() const {
    return any_set_ ? Amount(std::max(init_peak_, ordinary_ + sidecars_)) : std::nullopt;
  }

 private:
  bool any_set_ = false;
  int64_t ordinary_ = 0;
  int64_t sidecars_ = 0;
  int64_t init_peak_ = 0;
};

// A pod's quality-of-service class, from the values of all its containers.
class QosClass {
 public:
  void Add(const Values& container);
  absl::string_view name() const;

 private:
  bool any_set_ = false;
  bool guaranteed_ = true;
};

// Injected init containers start first.
template <typename Visit>
void ForEachInStartOrder(absl::Span<const Container> containers, Visit visit) {
  for (const bool from_template : {false, true}) {
    for (const Container& container : containers) {
      if (container.in_template() == from_template) visit(container);
    }
  }
}

template <typename AmountOf>
Amount TotalOf(absl::Span<const Container> containers, AmountOf amount_of) {
  PodTotal total;
  ForEachInStartOrder(containers, [&](const Container& container) {
    total.Add(container.facts->role(), amount_of(container));
  });
  return total.total();
}

// One round of step 8. Every guard sees the same values; what they keep takes effect afterwards.
class PodRound {
 public:
  explicit PodRound(Evaluation& run);

  // The pod's totals without its overhead, as LimitRanges see them.
  const Values& new_totals() const { return new_totals_; }

  // A total with the overhead, as quotas and the scheduler count it. An unset one counts as 0.
  int64_t OldCharge(Field field) const { return Charge(field, old_totals_[field]); }
  int64_t NewCharge(Field field) const { return Charge(field, new_totals_[field]); }
  bool Rose(Field field) const { return NewCharge(field) > OldCharge(field); }

  // Whether some container's values differ from its current ones.
  bool Changed(Resource resource) const { return changed_[resource]; }
  bool Changed() const { return changed_[kCpu] || changed_[kMemory]; }

  // A container of the pod that leaves the field unset, or null.
  const Container* Lacking(Field field) const { return lacking_[field]; }

  // Lists `entry`, whose message is so far only the reason, and has the resource kept in `only` or,
  // if that is null, in every container.
  void Keep(Resource resource, Entry entry, Container* only = nullptr);

  // For a pod that would be refused whatever the change: any patch would only replace running pods
  // with none. Lists `entry` for each changed resource, and has them all kept.
  void KeepAll(const Entry& entry);

  // Whether no change is left once the round finishes.
  bool KeepsEverything() const {
    return (keep_everywhere_[kCpu] || !changed_[kCpu]) &&
           (keep_everywhere_[kMemory] || !changed_[kMemory]);
  }

  // Keeps what the guards asked for. Returns whether there was anything.
  bool Finish();

 private:
  int64_t Charge(Field field, Amount total) const;

  Evaluation& run_;
  Values old_totals_;
  Values new_totals_;
  PerResource<bool> changed_ = {};
  PerField<const Container*> lacking_ = {};
  PerResource<bool> keep_everywhere_ = {};
  std::vector<std::pair<Container*, Resource>> keep_in_one_;
};

// The guards.
void CheckPodRanges(Evaluation& run, PodRound& round);
void CheckUnchangedValues(Evaluation& run, PodRound& round);
void CheckQuotas(Evaluation& run, PodRound& round);
void CheckNodes(Evaluation& run, PodRound& round);
void CheckHpaTargets(Evaluation& run, PodRound& round);

}  // namespace kverdict::restrictions
