#include "decisions/remediation/decision.h"

#include "decisions/remediation/reader/doubt/withhold.h"
#include "decisions/remediation/reader/reader.h"
#include "decisions/remediation/rules.h"
#include "decisions/remediation/summary.h"
#include "kverdict/remediation.h"

namespace kverdict::decisions {
namespace {

using Answer = v1::EvaluateRemediationResponse;

absl::string_view Outcome(const Answer& answer) {
  if (answer.paused()) return "paused";
  return answer.allowed() ? "allowed" : "blocked";
}

void Rules(const Answer& answer, FiredRule fired) {
  fired(answer.decided_by(), v1::SEVERITY_NOTE);  // A closed gate is a finding too.
  FireEach(answer.findings(), fired);
  FireEach(answer.machines(), fired);
}

absl::Status Withhold(const Doubt& doubt, v1::DecisionResult& result) {
  const auto& machines = result.remediation().machines();
  if (std::any_of(machines.begin(), machines.end(), kube::Acts))
    kube::Withhold(doubt, *result.mutable_remediation());
  return absl::OkStatus();
}

}  // namespace

const Descriptor& Remediation() {
  static const auto* const kDescriptor = new DescriptorOf<Answer>(
      {.decision = v1::DECISION_REMEDIATION,
       .name = "remediation",
       .title = "Health checks",
       .needs = "a MachineHealthCheck, with its Machines, Nodes and (in Cluster API) Cluster",
       .headings = remediation::Headings(),
       .outcomes = {"allowed", "blocked", "paused"},
       .rules = rules::remediation::kAll,
       .reader = kube::RemediationReader(),
       .withhold = Withhold,
       .typed = Typed(EvaluateRemediation, &v1::DecisionRequest::mutable_remediation,
                      &v1::DecisionResult::mutable_remediation),
       .is_about_machines = true},
      &v1::DecisionResult::remediation, Outcome, Rules, remediation::Summarize);
  return *kDescriptor;
}

}  // namespace kverdict::decisions
