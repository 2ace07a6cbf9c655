#pragma once

#include "kverdict/v1/remediation.pb.h"
#include "values/health_check/policy.h"

namespace kverdict::remediation {

// The circuit breaker. Judges `response.counts`, and writes `allowed`, `decided_by`, `limit`, the
// condition, the status's counters, the event, and the findings that need no machine.
void JudgeGate(const Policy& policy, v1::EvaluateRemediationResponse& response);

}  // namespace kverdict::remediation
