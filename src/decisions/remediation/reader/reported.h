#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/object.h"

namespace kverdict::kube::remediation {

// Holds the status that a health check's controller wrote against `answer`, and appends a finding
// for fewer machines than it expects, and one for any difference.
absl::Status CompareWithReported(const Object& health_check,
                                 v1::EvaluateRemediationResponse& answer);

// The status's `expectedMachines`. 0 if it has none that can be read.
int ExpectedMachines(const Object& health_check);

}  // namespace kverdict::kube::remediation
