#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/phase.pb.h"

namespace kverdict::phase {

// Checks every field but `now`.
absl::Status Validate(const v1::DeriveMachinePhaseRequest& request);

}  // namespace kverdict::phase
