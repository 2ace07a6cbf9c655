#pragma once

#include <functional>

#include "absl/status/status.h"
#include "kverdict/v1/service.pb.h"

// The library with a clock, for the server and the command line alike. Each function writes the
// present into a `now` that is unset, so it takes its request mutably.
namespace kverdict::service {

absl::Status Decide(v1::EvaluateRemediationRequest& request,
                    v1::EvaluateRemediationResponse& response);
absl::Status Decide(v1::ComputeMcmReplicasRequest& request,
                    v1::ComputeMcmReplicasResponse& response);
absl::Status Decide(v1::DeriveMachinePhaseRequest& request,
                    v1::DeriveMachinePhaseResponse& response);
absl::Status Decide(v1::ExplainRestrictionsRequest& request,
                    v1::ExplainRestrictionsResponse& response);
absl::Status Decide(v1::DecideObjectsRequest& request, v1::DecideObjectsResponse& response);

// A bad item is a result with an error. The call fails only as CANCELLED, when `cancelled`, which
// is asked before each item and within a long one, says so.
absl::Status Decide(v1::BatchDecideRequest& request, v1::BatchDecideResponse& response,
                    const std::function<bool()>& cancelled = nullptr);

// For a dump that is decided through an ObjectSet.
void FillNow(v1::DecideObjectsRequest& options);

}  // namespace kverdict::service
