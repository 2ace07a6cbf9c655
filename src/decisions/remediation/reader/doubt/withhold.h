#pragma once

#include "kverdict/doubt.h"
#include "kverdict/v1/remediation.pb.h"

// What a doubt does to an answer that it could change.
namespace kverdict::kube {

// Whether the caller would change something for this machine.
bool Acts(const v1::RemediationVerdict& verdict);

// The answer becomes advisory.
void Withhold(const Doubt& doubt, v1::EvaluateRemediationResponse& answer);

// For a doubt that the health check's own status raises. The answer loses its actions but is not
// advisory: a controller has to write the status, or it would never act again after a scale-down.
void WithholdUntilStatusIsWritten(const Doubt& doubt, v1::EvaluateRemediationResponse& answer);

}  // namespace kverdict::kube
