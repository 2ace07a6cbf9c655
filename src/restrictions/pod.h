#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "restrictions/evaluation.h"

// Step 8: what its guards share.
namespace kverdict::restrictions {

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
void CheckQuotas(Evaluation& run, PodRound& round);
void CheckNodes(Evaluation& run, PodRound& round);
void CheckHpaTargets(Evaluation& run, PodRound& round);

}  // namespace kverdict::restrictions
