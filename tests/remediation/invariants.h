#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/remediation.pb.h"
#include "values/time.h"

// What holds between any request that EvaluateRemediation accepts and its response. Free of
// GoogleTest, so that fuzzers can use it too. Each function returns "" or what is violated.
namespace kverdict::test {
namespace remediation_invariants {

using Request = v1::EvaluateRemediationRequest;
using Response = v1::EvaluateRemediationResponse;

inline bool IsOpenShift(const Request& request) {
  return request.dialect() == v1::REMEDIATION_DIALECT_OPENSHIFT;
}

inline std::string Envelope(const Request& request, const Response& response) {
  if (ToTime(response.evaluate_time()) != ToTime(request.now())) return "now is not echoed";
  if (!response.has_allowed()) return "allowed is unset";
  if (response.decided_by().empty()) return "decided_by is empty";
  if (response.paused() != request.paused()) return "paused is not the request's";
  absl::flat_hash_set<std::string> rules;
  for (const v1::Finding& finding : response.findings()) {
    if (finding.message().empty() || finding.remedy().empty()) return "a finding lacks text";
    if (!rules.insert(finding.rule()).second) return "a finding is repeated";
  }
  const bool reported =
      !response.findings().empty() && response.findings(0).rule() == response.decided_by();
  if (reported == (response.decided_by() == "remediation.within-limit")) {
    return "the gate's finding is misplaced";
  }
  return "";
}

inline std::string Paused(const Response& response) {
  if (response.findings_size() != 1) return "a paused answer has further findings";
  Response rest = response;
  rest.clear_evaluate_time();
  rest.clear_allowed();
  rest.clear_paused();
  rest.clear_decided_by();
  rest.clear_findings();
  return response.allowed() || rest.ByteSizeLong() != 0 ? "a paused answer says more" : "";
}

inline std::string Counts(const Request& request, const Response& response) {
  int64_t total = request.counts().total();
  int64_t unhealthy = request.counts().unhealthy();
  int64_t healthy = total - unhealthy - request.counts().pending();
  std::vector<std::string> targets;
  for (const v1::RemediationVerdict& verdict : response.machines()) {
    if (verdict.health() == v1::MACHINE_HEALTH_SKIPPED) continue;
    targets.push_back(verdict.name());
    ++total;
    if (verdict.health() == v1::MACHINE_HEALTH_UNHEALTHY) ++unhealthy;
    if (verdict.health() == v1::MACHINE_HEALTH_HEALTHY) ++healthy;
  }
  const v1::RemediationCounts& counts = response.counts();
  const v1::RemediationStatus& status = response.status();
  if (counts.total() != total || counts.unhealthy() != unhealthy ||
      counts.pending() != total - unhealthy - healthy) {
    return "the counts disagree with the machines";
  }
  if (status.expected_machines() != total || status.current_healthy() != healthy) {
    return "the status disagrees with the machines";
  }
  const bool same =
      std::equal(targets.begin(), targets.end(), status.targets().begin(), status.targets().end());
  return same ? "" : "the targets are not the machines that are not skipped";
}

inline std::string Gate(const Request& request, const Response& response) {
  const v1::RemediationCounts& counts = response.counts();
  const bool open = response.allowed();
  const int64_t room = int64_t{response.limit()} - counts.unhealthy() - counts.pending();
  if (open && counts.total() > 0 && room < 0) return "the gate is open above its limit";
  if (!open && (counts.total() == 0 || (room >= 0 && request.policy().unhealthy_range().empty()))) {
    return "the gate is closed for no reason";
  }
  if (response.status().remediations_allowed() != (open ? std::max<int64_t>(room, 0) : 0)) {
    return "remediations_allowed is not the room below the limit";
  }
  const v1::RemediationGateCondition& condition = response.condition();
  if (condition.status() != (open ? "True" : "False") || condition.message().empty() != open ||
      condition.observed_generation() != request.generation()) {
    return "the condition disagrees with the gate";
  }
  const bool event = !open && (IsOpenShift(request) || counts.unhealthy() > 0);
  return response.events_size() == (event ? 1 : 0) ? "" : "the events disagree with the gate";
}

inline std::string Action(const Request& request, const v1::RemediationMachine& machine,
                          const v1::RemediationVerdict& verdict) {
  const v1::RemediationAction action = verdict.action();
  if (action == v1::REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST) {
    return verdict.health() == v1::MACHINE_HEALTH_HEALTHY ? "" : "a repair is called off too soon";
  }
  if (verdict.health() != v1::MACHINE_HEALTH_UNHEALTHY) return "a machine is repaired needlessly";
  const bool deletes = action == v1::REMEDIATION_ACTION_DELETE_MACHINE;
  if (deletes && (!machine.owned() || machine.deleting())) return "a deletion would be in vain";
  const bool foreign = IsOpenShift(request)
                           ? action == v1::REMEDIATION_ACTION_MARK_FOR_OWNER
                           : deletes || action == v1::REMEDIATION_ACTION_ANNOTATE_EXTERNAL;
  return foreign ? "an action is the other dialect's" : "";
}

inline std::string Machine(const Request& request, const Response& response,
                           const v1::RemediationMachine& machine,
                           const v1::RemediationVerdict& verdict) {
  const v1::MachineHealth health = verdict.health();
  if (health == v1::MACHINE_HEALTH_UNSPECIFIED || verdict.rule().empty() ||
      verdict.message().empty() || verdict.action() == v1::REMEDIATION_ACTION_UNSPECIFIED) {
    return "a verdict is incomplete";
  }
  if ((health == v1::MACHINE_HEALTH_SKIPPED) != (machine.skip() && !IsOpenShift(request))) {
    return "skip is not honoured";
  }
  const bool settled =
      health == v1::MACHINE_HEALTH_HEALTHY || health == v1::MACHINE_HEALTH_UNHEALTHY;
  if (verdict.reason().empty() == (settled && !response.advisory())) return "a reason is misplaced";
  if (verdict.has_next_check() && (settled || health == v1::MACHINE_HEALTH_SKIPPED)) {
    return "a machine without a running timer has a next_check";
  }
  if (verdict.action() == v1::REMEDIATION_ACTION_NONE) return "";
  if (!response.allowed() || response.advisory()) return "an action passes a closed gate";
  return Action(request, machine, verdict);
}

inline std::string Machines(const Request& request, const Response& response) {
  if (response.advisory() != request.nodes_unobserved()) return "advisory is not the request's";
  if (response.machines_size() != request.machines_size()) return "a machine is lost or added";
  absl::flat_hash_map<absl::string_view, const v1::RemediationMachine*> by_name;
  for (const v1::RemediationMachine& machine : request.machines())
    by_name[machine.name()] = &machine;
  absl::string_view previous;
  for (const v1::RemediationVerdict& verdict : response.machines()) {
    const absl::string_view name = verdict.name();
    if (std::exchange(previous, name) >= name) return "the machines are not in order of name";
    if (!by_name.contains(name)) return "a machine is invented";
    std::string violation = Machine(request, response, *by_name[name], verdict);
    if (!violation.empty()) return violation;
  }
  return "";
}

inline std::string Timing(const Request& request, const Response& response) {
  const absl::Duration never = absl::InfiniteDuration();
  absl::Duration soonest = never;
  for (const v1::RemediationVerdict& verdict : response.machines()) {
    if (!verdict.has_next_check()) continue;
    if (!IsValid(verdict.next_check())) return "a next_check is not a valid Duration";
    soonest = std::min(soonest, ToDuration(verdict.next_check()));
  }
  if (soonest <= absl::ZeroDuration()) return "a next_check is not in the future";
  if ((response.has_next_change() ? ToDuration(response.next_change()) : never) != soonest) {
    return "next_change is not the smallest next_check";
  }
  absl::Duration requeue = response.allowed() ? soonest : never;
  if (IsOpenShift(request) && requeue != never) requeue = std::min(requeue, absl::Hours(1));
  const bool follows =
      (response.has_requeue_after() ? ToDuration(response.requeue_after()) : never) == requeue;
  return follows ? "" : "requeue_after does not follow next_change";
}

}  // namespace remediation_invariants

inline std::string RemediationViolation(const v1::EvaluateRemediationRequest& request,
                                        const v1::EvaluateRemediationResponse& response) {
  namespace in = remediation_invariants;
  std::string violation = in::Envelope(request, response);
  if (request.paused()) return violation.empty() ? in::Paused(response) : violation;
  for (const auto check : {in::Machines, in::Counts, in::Gate, in::Timing}) {
    if (violation.empty()) violation = check(request, response);
  }
  return violation;
}

}  // namespace kverdict::test
