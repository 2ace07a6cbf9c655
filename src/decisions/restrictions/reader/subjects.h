#pragma once

#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/kinds.h"
#include "objects/index.h"
#include "objects/object.h"
#include "objects/reader.h"

namespace kverdict::kube::restrictions {

// A workload that something recommends values for, and the objects that name it.
struct Subject {
  SubjectId id;
  const WorkloadType* type = nullptr;
  const Object* workload = nullptr;  // Null if the dump lacks it.
  // At least one of these two is set, or there are `scans`. Of several, each is the first by name,
  // except that the VPA that acts comes first.
  const Object* recommendation = nullptr;
  const Object* vpa = nullptr;
  // The oldest VPA that is not `Off`. It may have no recommendations, and then is not `vpa`.
  const Object* acting_vpa = nullptr;
  // In place of `vpa`, the first whose conditions say why it has no recommendations. It may be all
  // that a further subject has.
  const Object* failing_vpa = nullptr;
  // These are sorted by name. With `rollouts`, the others include what names those.
  std::vector<const Object*> rollouts;  // Those that run this workload's template.
  std::vector<const Object*> scans;     // KRR's, one for each container with values.
  std::vector<const Object*> hpas;
  std::vector<const Object*> configs;
  std::vector<const Object*> replica_sets;
};

// Goes through the dump once. Recommendations that fail CheckTarget yield no subject.
std::vector<Subject> FindSubjects(const Index& index, bool all_subjects);

// An error unless the Recommendation's `spec.targetRef` names a workload that can be resized.
absl::Status CheckTarget(const Object& recommendation);

}  // namespace kverdict::kube::restrictions
