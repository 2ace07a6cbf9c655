#include "server/outcome.h"

#include <google/protobuf/descriptor.h>

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"

namespace kverdict::server {
namespace {

constexpr absl::string_view kError = "error";
constexpr absl::string_view kAllowed = "allowed";
constexpr absl::string_view kBlocked = "blocked";
constexpr absl::string_view kPaused = "paused";
constexpr absl::string_view kScaledUp = "scaled_up";
constexpr absl::string_view kScaledDown = "scaled_down";

// An enum's values by number, in lower case and without their prefix; zero is "none".
template <typename Enum>
const std::vector<std::string>& LowerCaseNames() {
  static const auto* const names = [] {
    const google::protobuf::EnumDescriptor& type = *google::protobuf::GetEnumDescriptor<Enum>();
    const size_t prefix = type.value(0)->name().size() - absl::string_view("UNSPECIFIED").size();
    auto* by_number = new std::vector<std::string>{"none"};
    while (const auto* value = type.FindValueByNumber(static_cast<int>(by_number->size()))) {
      by_number->push_back(absl::AsciiStrToLower(std::string(value->name()).substr(prefix)));
    }
    return by_number;
  }();
  return *names;
}

template <typename Enum>
absl::string_view LowerCaseName(Enum value) {
  return LowerCaseNames<Enum>().at(static_cast<size_t>(value));
}

// The catalogue's size bounds the search.
template <typename Entries>
void AddRules(const Entries& entries, Outcome& outcome) {
  for (const auto& entry : entries) {
    const absl::string_view rule = entry.rule();
    if (!absl::c_linear_search(outcome.rules, rule)) outcome.rules.push_back(rule);
  }
}

template <typename Response>
Outcome DecidedBy(v1::Decision decision, absl::string_view name, const Response& response) {
  Outcome outcome = {.decision = decision, .name = name, .rules = {response.decided_by()}};
  AddRules(response.findings(), outcome);
  return outcome;
}

Outcome OutcomeOfAnswer(const v1::DecisionResult& result) {
  if (result.has_remediation()) return OutcomeOf(result.remediation());
  if (result.has_mcm_replicas()) return OutcomeOf(result.mcm_replicas());
  if (result.has_machine_phase()) return OutcomeOf(result.machine_phase());
  if (result.has_restrictions()) return OutcomeOf(result.restrictions());
  return OutcomeOf(result.decision(), result.error());
}

}  // namespace

Outcome OutcomeOf(const v1::EvaluateRemediationResponse& response) {
  const absl::string_view gate = response.allowed() ? kAllowed : kBlocked;
  Outcome outcome =
      DecidedBy(v1::DECISION_REMEDIATION, response.paused() ? kPaused : gate, response);
  AddRules(response.machines(), outcome);
  outcome.remediation = &response;
  return outcome;
}

Outcome OutcomeOf(const v1::ComputeMcmReplicasResponse& response) {
  return DecidedBy(v1::DECISION_MCM_REPLICAS, response.replicas() > 0 ? kScaledUp : kScaledDown,
                   response);
}

Outcome OutcomeOf(const v1::DeriveMachinePhaseResponse& response) {
  return DecidedBy(v1::DECISION_MACHINE_PHASE, LowerCaseName(response.phase()), response);
}

Outcome OutcomeOf(const v1::ExplainRestrictionsResponse& response) {
  Outcome outcome = {.decision = v1::DECISION_RESTRICTIONS,
                     .name = LowerCaseName(response.status())};
  AddRules(response.restrictions(), outcome);
  return outcome;
}

Outcome OutcomeOf(const v1::DecisionResult& result) {
  Outcome outcome = OutcomeOfAnswer(result);
  if (result.has_subject()) outcome.subject = &result.subject();
  return outcome;
}

Outcome OutcomeOf(v1::Decision decision, const v1::Error& error) {
  return {.decision = decision, .name = kError, .error = &error};
}

absl::string_view DecisionName(v1::Decision decision) { return LowerCaseName(decision); }

absl::string_view ActionName(v1::RemediationAction action) { return LowerCaseName(action); }

std::vector<absl::string_view> OutcomeNames(v1::Decision decision) {
  if (decision == v1::DECISION_REMEDIATION) return {kError, kAllowed, kBlocked, kPaused};
  if (decision == v1::DECISION_MCM_REPLICAS) return {kError, kScaledUp, kScaledDown};
  std::vector<absl::string_view> names = {kError};
  if (decision == v1::DECISION_MACHINE_PHASE) {
    const std::vector<std::string>& phases = LowerCaseNames<v1::MachinePhase>();
    names.insert(names.end(), phases.begin(), phases.end());
  } else {
    // A workload always has a status, so "none" is left out.
    const std::vector<std::string>& statuses = LowerCaseNames<v1::AutomationStatus>();
    names.insert(names.end(), statuses.begin() + 1, statuses.end());
  }
  return names;
}

}  // namespace kverdict::server
