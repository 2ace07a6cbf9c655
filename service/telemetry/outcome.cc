#include "telemetry/outcome.h"

#include "absl/algorithm/container.h"
#include "decisions/registry.h"

namespace kverdict::server {
namespace {

constexpr absl::string_view kError = "error";

}  // namespace

Outcome OutcomeOf(v1::Decision decision, const google::protobuf::Message& answer) {
  const decisions::Descriptor& descriptor = *decisions::Find(decision);
  Outcome outcome = {.decision = decision, .name = descriptor.OutcomeOf(answer)};
  // The catalogue's size bounds the search.
  descriptor.ForEachRule(answer, [&outcome](absl::string_view rule, v1::Severity /*severity*/) {
    if (!absl::c_linear_search(outcome.rules, rule)) outcome.rules.push_back(rule);
  });
  if (decision == v1::DECISION_REMEDIATION) {
    outcome.remediation = static_cast<const v1::EvaluateRemediationResponse*>(&answer);
  }
  return outcome;
}

Outcome OutcomeOf(const v1::DecisionResult& result) {
  const v1::Decision decision = result.decision();
  Outcome outcome = result.has_error()
                        ? OutcomeOf(decision, result.error())
                        : OutcomeOf(decision, decisions::Find(decision)->AnswerIn(result));
  if (result.has_subject()) outcome.subject = &result.subject();
  return outcome;
}

Outcome OutcomeOf(v1::Decision decision, const v1::Error& error) {
  return {.decision = decision, .name = kError, .error = &error};
}

absl::string_view DecisionName(v1::Decision decision) { return decisions::LowerCaseName(decision); }

absl::string_view ActionName(v1::RemediationAction action) {
  return decisions::LowerCaseName(action);
}

std::vector<absl::string_view> OutcomeNames(v1::Decision decision) {
  const std::vector<std::string>& outcomes = decisions::Find(decision)->traits().outcomes;
  std::vector<absl::string_view> names = {kError};
  names.insert(names.end(), outcomes.begin(), outcomes.end());
  return names;
}

}  // namespace kverdict::server
