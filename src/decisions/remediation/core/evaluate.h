#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/remediation.pb.h"
#include "values/health_check/policy.h"

namespace kverdict::remediation {

// EvaluateRemediation for a caller that has parsed the request's policy already.
absl::Status Evaluate(const Policy& policy, const v1::EvaluateRemediationRequest& request,
                      v1::EvaluateRemediationResponse& response);

}  // namespace kverdict::remediation
