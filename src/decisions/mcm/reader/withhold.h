#pragma once

#include "absl/status/status.h"
#include "kverdict/doubt.h"
#include "kverdict/v1/mcm.pb.h"

// What a doubt does to an answer that it could change.
namespace kverdict::kube {

// An answer of 0 becomes 1. Where MCM is kept down because running it does harm, neither number is
// safe, and the result is FAILED_PRECONDITION.
absl::Status Withhold(const Doubt& doubt, v1::ComputeMcmReplicasResponse& answer);

}  // namespace kverdict::kube
