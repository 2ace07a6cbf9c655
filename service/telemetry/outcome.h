#pragma once

#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::server {

// One decision, as the metrics and the decision log see it. It points into the response.
struct Outcome {
  v1::Decision decision = v1::DECISION_UNSPECIFIED;
  absl::string_view name;                                // One of OutcomeNames(decision).
  absl::InlinedVector<absl::string_view, 8> rules = {};  // Each once, the deciding rule first.
  const v1::Subject* subject = nullptr;
  const v1::Error* error = nullptr;
  const v1::EvaluateRemediationResponse* remediation = nullptr;
};

// `answer` is the decision's own response.
Outcome OutcomeOf(v1::Decision decision, const google::protobuf::Message& answer);
Outcome OutcomeOf(const v1::DecisionResult& result);
Outcome OutcomeOf(v1::Decision decision, const v1::Error& error);

// The label values of `kverdict_decisions_total`. They live as long as the process.
absl::string_view DecisionName(v1::Decision decision);
std::vector<absl::string_view> OutcomeNames(v1::Decision decision);

// "mark_for_owner" for REMEDIATION_ACTION_MARK_FOR_OWNER.
absl::string_view ActionName(v1::RemediationAction action);

}  // namespace kverdict::server
