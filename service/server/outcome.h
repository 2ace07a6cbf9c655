#pragma once

#include <array>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::server {

inline constexpr std::array kDecisions = {v1::DECISION_REMEDIATION, v1::DECISION_MCM_REPLICAS,
                                          v1::DECISION_MACHINE_PHASE, v1::DECISION_RESTRICTIONS};

// One decision, as the metrics and the decision log see it. It points into the response.
struct Outcome {
  v1::Decision decision = v1::DECISION_UNSPECIFIED;
  absl::string_view name;                                // One of OutcomeNames(decision).
  absl::InlinedVector<absl::string_view, 8> rules = {};  // Each once, the deciding rule first.
  const v1::Subject* subject = nullptr;
  const v1::Error* error = nullptr;
  const v1::EvaluateRemediationResponse* remediation = nullptr;
};

Outcome OutcomeOf(const v1::EvaluateRemediationResponse& response);
Outcome OutcomeOf(const v1::ComputeMcmReplicasResponse& response);
Outcome OutcomeOf(const v1::DeriveMachinePhaseResponse& response);
Outcome OutcomeOf(const v1::ExplainRestrictionsResponse& response);
Outcome OutcomeOf(const v1::DecisionResult& result);
Outcome OutcomeOf(v1::Decision decision, const v1::Error& error);

// The label values of `kverdict_decisions_total`. They live as long as the process.
absl::string_view DecisionName(v1::Decision decision);
std::vector<absl::string_view> OutcomeNames(v1::Decision decision);

// "mark_for_owner" for REMEDIATION_ACTION_MARK_FOR_OWNER.
absl::string_view ActionName(v1::RemediationAction action);

}  // namespace kverdict::server
