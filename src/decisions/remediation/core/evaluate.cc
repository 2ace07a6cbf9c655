#include "decisions/remediation/core/evaluate.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/time/time.h"
#include "decisions/remediation/core/action.h"
#include "decisions/remediation/core/concerns.h"
#include "decisions/remediation/core/gate.h"
#include "decisions/remediation/core/health.h"
#include "decisions/remediation/core/validate.h"
#include "decisions/remediation/rules.h"
#include "kverdict/remediation.h"
#include "values/errors.h"
#include "values/finding.h"
#include "values/health_check/policy.h"
#include "values/interruption.h"
#include "values/time.h"

namespace kverdict {
namespace remediation {
namespace {

namespace rule = rules::remediation;
using Request = v1::EvaluateRemediationRequest;
using Response = v1::EvaluateRemediationResponse;

// What a verdict adds to an answer, besides its names and its message.
constexpr size_t kVerdictBytes = 64;

void AnswerPaused(Response& response) {
  response.set_allowed(false);
  response.set_paused(true);
  response.set_decided_by(rule::kPaused.id.data(), rule::kPaused.id.size());
  AddFinding(*response.mutable_findings(), rule::kPaused,
             "Health checking is paused, so no machine is judged or remediated.");
}

void Record(const v1::RemediationMachine& machine, Judgement judgement, Response& response) {
  Diagnosis& diagnosis = judgement.diagnosis;
  v1::RemediationVerdict& verdict = *response.add_machines();
  verdict.set_name(machine.name());
  verdict.set_health(diagnosis.health);
  verdict.set_severity(diagnosis.rule->severity);
  verdict.set_rule(diagnosis.rule->id.data(), diagnosis.rule->id.size());
  if (!diagnosis.reason.empty())
    verdict.set_reason(diagnosis.reason.data(), diagnosis.reason.size());
  verdict.set_message(std::move(diagnosis.message));
  verdict.set_action(v1::REMEDIATION_ACTION_NONE);
  if (judgement.next_check) SetDuration(*judgement.next_check, *verdict.mutable_next_check());
  if (diagnosis.health == v1::MACHINE_HEALTH_SKIPPED) return;

  response.mutable_status()->add_targets(machine.name());
  v1::RemediationCounts& counts = *response.mutable_counts();
  counts.set_total(counts.total() + 1);
  if (diagnosis.health == v1::MACHINE_HEALTH_UNHEALTHY) {
    counts.set_unhealthy(counts.unhealthy() + 1);
  } else if (diagnosis.health != v1::MACHINE_HEALTH_HEALTHY) {
    counts.set_pending(counts.pending() + 1);
  }
}

// Time turns pending machines into unhealthy ones and nothing else, so it cannot open the gate.
void Schedule(const Policy& policy, absl::Duration next_change, Response& response) {
  SetDuration(next_change, *response.mutable_next_change());
  if (!response.allowed()) return;
  SetDuration(std::min(next_change, policy.dialect->longest_requeue),
              *response.mutable_requeue_after());
}

// A reason is an instruction too: it has the caller fail the Machine's HealthCheckSucceeded
// condition, by which owners choose the machines to delete.
void MakeAdvisory(Response& response) {
  response.set_advisory(true);
  for (v1::RemediationVerdict& verdict : *response.mutable_machines()) {
    verdict.set_action(v1::REMEDIATION_ACTION_NONE);
    verdict.clear_reason();
  }
  AddFinding(*response.mutable_findings(), rule::kNodesUnobserved,
             "No Node was read. The machines were judged from their own NodeReady conditions, "
             "which may be stale, so this answer calls for no action.");
}

void Answer(const Context& context, const Request& request, const MachineOrder& order,
            Response& response) {
  v1::RemediationCounts& counts = *response.mutable_counts();
  counts.set_total(request.counts().total());
  counts.set_unhealthy(request.counts().unhealthy());
  counts.set_pending(request.counts().pending());
  response.mutable_machines()->Reserve(request.machines_size());
  response.mutable_status()->mutable_targets()->Reserve(request.machines_size());

  Concerns concerns(context);
  absl::Duration next_change = absl::InfiniteDuration();
  for (const int index : order) {
    const v1::RemediationMachine& machine = request.machines(index);
    Judgement judgement = JudgeMachine(context, machine);
    const size_t text_bytes = 2 * machine.name().size() + judgement.diagnosis.message.size();
    if (InterruptedAfterWriting(kVerdictBytes + text_bytes)) return;
    concerns.Note(machine, judgement);
    next_change = std::min(next_change, judgement.next_check.value_or(next_change));
    Record(machine, std::move(judgement), response);
  }

  JudgeGate(context.policy, response);
  response.mutable_condition()->set_observed_generation(request.generation());
  for (int i = 0; response.allowed() && i < response.machines_size(); ++i) {
    v1::RemediationVerdict& verdict = *response.mutable_machines(i);
    verdict.set_action(ChooseAction(context.policy, request.machines(order[i]), verdict.health()));
  }
  if (next_change != absl::InfiniteDuration()) Schedule(context.policy, next_change, response);
  concerns.Report(*response.mutable_findings());
  if (request.nodes_unobserved()) MakeAdvisory(response);
}

absl::Status Decide(const Policy& policy, const Request& request, absl::Time now,
                    Response& response) {
  const auto order = OrderByName(request);
  if (!order.ok()) return order.status();
  SetTimestamp(now, *response.mutable_evaluate_time());
  if (request.paused()) {
    AnswerPaused(response);
  } else {
    Answer({policy, request.cluster(), now}, request, *order, response);
  }
  return absl::OkStatus();
}

// Empties the response, and returns the time.
absl::StatusOr<absl::Time> Begin(const Request& request, Response& response) {
  response.Clear();
  absl::StatusOr<absl::Time> now = RequireNow(request.now());
  if (now.ok()) KVERDICT_RETURN_IF_ERROR(ValidateFacts(request));
  return now;
}

}  // namespace

absl::Status Evaluate(const Policy& policy, const Request& request, Response& response) {
  const absl::StatusOr<absl::Time> now = Begin(request, response);
  return now.ok() ? Decide(policy, request, *now, response) : now.status();
}

}  // namespace remediation

absl::Status EvaluateRemediation(const v1::EvaluateRemediationRequest& request,
                                 v1::EvaluateRemediationResponse& response) {
  const absl::StatusOr<absl::Time> now = remediation::Begin(request, response);
  if (!now.ok()) return now.status();
  const auto policy = remediation::ParsePolicy(request.policy(), request.dialect());
  return policy.ok() ? remediation::Decide(*policy, request, *now, response) : policy.status();
}

}  // namespace kverdict
