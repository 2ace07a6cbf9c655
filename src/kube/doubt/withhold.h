#pragma once

#include "absl/status/status.h"
#include "kverdict/doubt.h"
#include "kverdict/v1/service.pb.h"

// What a doubt does to an answer that it could change. Each function adds `input.in-doubt`, which
// names the doubt, what would otherwise be done, and how to settle it.
namespace kverdict::kube {

// Whether the caller would change something for this machine.
bool Acts(const v1::RemediationVerdict& verdict);

// The answer becomes advisory.
void Withhold(const Doubt& doubt, v1::EvaluateRemediationResponse& answer);

// For a doubt that the health check's own status raises. The answer loses its actions but is not
// advisory: a controller has to write the status, or it would never act again after a scale-down.
void WithholdUntilStatusIsWritten(const Doubt& doubt, v1::EvaluateRemediationResponse& answer);

// An answer of 0 becomes 1. Where MCM is kept down because running it does harm, neither number is
// safe, and the result is FAILED_PRECONDITION.
absl::Status Withhold(const Doubt& doubt, v1::ComputeMcmReplicasResponse& answer);

// A patch becomes a proposed patch. One that was only proposed gets a note.
void Withhold(const Doubt& doubt, v1::ExplainRestrictionsResponse& answer);

// Every action, for the results of a server that did not weigh the doubt.
void WithholdAll(const Doubt& doubt, v1::DecideObjectsResponse& response);

}  // namespace kverdict::kube
