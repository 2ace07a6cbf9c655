#include "engine/decide.h"

#include "absl/time/clock.h"
#include "kverdict/error.h"
#include "kverdict/mcm.h"
#include "kverdict/objects.h"
#include "kverdict/phase.h"
#include "kverdict/remediation.h"
#include "kverdict/restrictions.h"
#include "values/errors.h"
#include "values/interruption.h"
#include "values/time.h"

namespace kverdict::service {
namespace {

// An invalid `now` is left for the decision to refuse.
template <typename Request>
bool LacksNow(const Request& request) {
  return IsValid(request.now()) && !ToTime(request.now());
}

template <typename Request>
void FillFromClock(Request& request) {
  if (LacksNow(request)) SetTimestamp(absl::Now(), *request.mutable_now());
}

template <typename Request, typename Response>
absl::Status DecideAt(const google::protobuf::Timestamp& now, Request* request,
                      Response* response) {
  if (LacksNow(*request)) *request->mutable_now() = now;
  return Decide(*request, *response);
}

absl::Status DecideItem(const google::protobuf::Timestamp& now, v1::DecisionRequest& item,
                        v1::DecisionResult& result) {
  switch (item.request_case()) {
    case v1::DecisionRequest::kRemediation:
      result.set_decision(v1::DECISION_REMEDIATION);
      return DecideAt(now, item.mutable_remediation(), result.mutable_remediation());
    case v1::DecisionRequest::kMcmReplicas:
      result.set_decision(v1::DECISION_MCM_REPLICAS);
      return DecideAt(now, item.mutable_mcm_replicas(), result.mutable_mcm_replicas());
    case v1::DecisionRequest::kMachinePhase:
      result.set_decision(v1::DECISION_MACHINE_PHASE);
      return DecideAt(now, item.mutable_machine_phase(), result.mutable_machine_phase());
    case v1::DecisionRequest::kRestrictions:
      result.set_decision(v1::DECISION_RESTRICTIONS);
      return DecideAt(now, item.mutable_restrictions(), result.mutable_restrictions());
    case v1::DecisionRequest::REQUEST_NOT_SET:
      break;
  }
  return InvalidField("request",
                      "set one of remediation, mcm_replicas, machine_phase and restrictions");
}

}  // namespace

absl::Status Decide(v1::EvaluateRemediationRequest& request,
                    v1::EvaluateRemediationResponse& response) {
  FillFromClock(request);
  return EvaluateRemediation(request, response);
}

absl::Status Decide(v1::ComputeMcmReplicasRequest& request,
                    v1::ComputeMcmReplicasResponse& response) {
  FillFromClock(request);
  return ComputeMcmReplicas(request, response);
}

absl::Status Decide(v1::DeriveMachinePhaseRequest& request,
                    v1::DeriveMachinePhaseResponse& response) {
  FillFromClock(request);
  return DeriveMachinePhase(request, response);
}

absl::Status Decide(v1::ExplainRestrictionsRequest& request,
                    v1::ExplainRestrictionsResponse& response) {
  FillFromClock(request);
  return ExplainRestrictions(request, response);
}

absl::Status Decide(v1::DecideObjectsRequest& request, v1::DecideObjectsResponse& response) {
  FillFromClock(request);
  return DecideObjects(request, response);
}

absl::Status Decide(v1::BatchDecideRequest& request, v1::BatchDecideResponse& response,
                    const std::function<bool()>& cancelled) {
  SetTimestamp(absl::Now(), *response.mutable_evaluate_time());
  response.mutable_results()->Reserve(request.requests_size());
  InterruptionScope scope(cancelled);
  for (v1::DecisionRequest& item : *request.mutable_requests()) {
    if (scope.Ask()) break;
    v1::DecisionResult& result = *response.add_results();
    const absl::Status status = DecideItem(response.evaluate_time(), item, result);
    if (!status.ok()) *result.mutable_error() = ToError(status);
  }
  return scope.interrupted() ? absl::CancelledError("the caller has given up") : absl::OkStatus();
}

void FillNow(v1::DecideObjectsRequest& options) { FillFromClock(options); }

}  // namespace kverdict::service
