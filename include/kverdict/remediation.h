#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/remediation.pb.h"

namespace kverdict {

// Decides, as of `request.now`, how healthy each machine of a MachineHealthCheck is, whether the
// gate lets remediation go ahead, what to do about each machine, and when to ask again.
//
// A closed gate is a decision. Only malformed facts, or an unset `now`, are an error:
// INVALID_ARGUMENT, with a message that starts with the field's path. `response` is overwritten,
// and is empty after an error. Safe from any thread.
absl::Status EvaluateRemediation(const v1::EvaluateRemediationRequest& request,
                                 v1::EvaluateRemediationResponse& response);

}  // namespace kverdict
