#pragma once

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "kverdict/v1/remediation.pb.h"

namespace kverdict::remediation {

// Checks all of a request but `now`, the inside of its policy, and that names are unique.
absl::Status ValidateFacts(const v1::EvaluateRemediationRequest& request);

// Indexes into a request's machines.
using MachineOrder = absl::InlinedVector<int, 32>;

// The machines in byte order of name. An error if two share one.
absl::StatusOr<MachineOrder> OrderByName(const v1::EvaluateRemediationRequest& request);

}  // namespace kverdict::remediation
