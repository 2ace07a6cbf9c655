#include "decisions/remediation/core/gate.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/remediation/rules.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::remediation {
namespace {

namespace rule = rules::remediation;

struct Gate {
  const Rule* rule;
  bool open;
  std::string finding;  // Empty if there is nothing to report.
};

int32_t NotHealthy(const v1::RemediationCounts& counts) {
  return counts.unhealthy() + counts.pending();
}

Gate Decide(const Policy& policy, const v1::RemediationCounts& counts, int32_t limit) {
  const int32_t not_healthy = NotHealthy(counts);
  const absl::string_view bound = Echo(policy.bound_as_written);
  const auto closed = [&](const Rule& rule, const auto&... crossed) {
    return Gate{&rule, false,
                absl::StrCat("Remediation is held back: ", not_healthy, " of ",
                             Counted(counts.total(), "machine"), not_healthy == 1 ? " is" : " are",
                             " not healthy (", counts.unhealthy(), " unhealthy, ", counts.pending(),
                             " pending), ", crossed..., ".")};
  };
  if (counts.total() == 0) {
    return {&rule::kNoTargets, true, "The health check has 0 machines to watch."};
  }
  if (policy.range && not_healthy < policy.range->lower) {
    return closed(rule::kBelowRange, "below the range ", bound);
  }
  if (policy.range && not_healthy > limit) {
    return closed(rule::kAboveRange, "above the range ", bound);
  }
  if (not_healthy > limit) {
    return closed(rule::kTooManyUnhealthy, "above the limit of ", limit,
                  policy.max_unhealthy.percent ? absl::StrCat(" (", bound, ")") : "");
  }
  return {&rule::kWithinLimit, true, ""};
}

// The controllers' own wording, which alerts match on. Cluster API judges the pending machines too
// but does not print them.
std::string ClosedMessage(const Policy& policy, const v1::RemediationCounts& counts) {
  return absl::StrCat(
      "Remediation is not allowed, the number of not started or unhealthy machines ",
      policy.range ? "does not fall within the range" : "exceeds maxUnhealthy",
      " (total: ", counts.total(), ", unhealthy: ",
      policy.dialect->reports_pending_as_unhealthy ? NotHealthy(counts) : counts.unhealthy(),
      policy.range ? ", unhealthyRange: " : ", maxUnhealthy: ", Echo(policy.bound_as_written), ")");
}

void WriteCondition(const Policy& policy, v1::EvaluateRemediationResponse& response) {
  v1::RemediationGateCondition& condition = *response.mutable_condition();
  condition.set_type("RemediationAllowed");
  condition.set_status(response.allowed() ? "True" : "False");
  condition.set_reason(response.allowed() ? "RemediationAllowed" : "TooManyUnhealthy");
  if (response.allowed()) return;

  condition.set_message(ClosedMessage(policy, response.counts()));
  if (policy.dialect->reports_pending_as_unhealthy || response.counts().unhealthy() > 0) {
    v1::RemediationEvent& event = *response.add_events();
    event.set_type("Warning");
    event.set_reason("RemediationRestricted");
    event.set_message(condition.message());
  }
}

void ExplainLimit(const Policy& policy, const v1::RemediationCounts& counts, int32_t limit,
                  Findings& findings) {
  if (NotHealthy(counts) > limit && counts.unhealthy() <= limit) {
    AddFinding(findings, rule::kClosedByPending,
               absl::StrCat("The limit of ", limit, " would allow for ",
                            Counted(counts.unhealthy(), "unhealthy machine"), ", but ",
                            Counted(counts.pending(), "pending machine"),
                            counts.pending() == 1 ? " counts" : " count",
                            " against it too, making ", NotHealthy(counts), "."));
  }
  if (counts.total() == 0 || limit > 0) return;
  const absl::string_view bound = Echo(policy.bound_as_written);
  if (!policy.range && policy.max_unhealthy.percent && policy.max_unhealthy.value > 0) {
    const int32_t enough = (100 + counts.total() - 1) / counts.total();  // The total is below 100.
    AddFinding(findings, rule::kRoundsToZero,
               absl::StrCat(bound, " of ", Counted(counts.total(), "machine"),
                            " rounds down to 0, so no machine can ever be remediated."),
               absl::StrCat("Set the limit to 1, or to at least ", enough, "%."));
  } else {
    AddFinding(findings, rule::kDisabled,
               absl::StrCat(policy.range ? "The range is " : "The limit is ", bound,
                            ", so no machine can ever be remediated."));
  }
}

}  // namespace

void JudgeGate(const Policy& policy, v1::EvaluateRemediationResponse& response) {
  const v1::RemediationCounts& counts = response.counts();
  const int32_t limit = policy.Limit(counts.total());
  const int32_t not_healthy = NotHealthy(counts);
  Gate gate = Decide(policy, counts, limit);

  response.set_allowed(gate.open);
  response.set_decided_by(gate.rule->id.data(), gate.rule->id.size());
  response.set_limit(limit);
  v1::RemediationStatus& status = *response.mutable_status();
  status.set_expected_machines(counts.total());
  status.set_current_healthy(counts.total() - not_healthy);
  status.set_remediations_allowed(gate.open && limit > not_healthy ? limit - not_healthy : 0);
  WriteCondition(policy, response);

  Findings& findings = *response.mutable_findings();
  if (!gate.finding.empty()) {
    v1::Finding& finding = AddFinding(findings, *gate.rule, std::move(gate.finding));
    // A range that starts above 0 closes the gate of every healthy pool.
    if (not_healthy == 0) finding.set_severity(v1::SEVERITY_NOTE);
  }
  ExplainLimit(policy, counts, limit, findings);
}

}  // namespace kverdict::remediation
