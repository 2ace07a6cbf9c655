#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/phase.pb.h"

namespace kverdict {

// Derives a Machine's phase, and the step that it is waiting for, as of `request.now`, and
// overwrites `response`. Safe from any thread.
//
// Only positive evidence gives the phase Failed; missing evidence is a finding. Only a malformed
// fact, an unset `now` or an unset dialect is an error: INVALID_ARGUMENT, with a message that
// starts with the field's path.
absl::Status DeriveMachinePhase(const v1::DeriveMachinePhaseRequest& request,
                                v1::DeriveMachinePhaseResponse& response);

}  // namespace kverdict
