#pragma once

#include "absl/status/status.h"
#include "decisions/restrictions/reader/draft.h"
#include "decisions/restrictions/reader/subjects.h"
#include "objects/field.h"

namespace kverdict::kube::restrictions {

// The pod template, given the workload's root.
Field TemplateOf(const Field& workload, v1::WorkloadKind kind);

// Reads what the workload says outside its template: labels, replicas and how it rolls out.
// Its own faults go to the Reading of `workload`; the result is a ReplicaSet's or a Rollout's.
absl::Status ReadWorkload(const Subject& subject, const Field& workload, Draft& draft);

}  // namespace kverdict::kube::restrictions
