#include "decisions/phase/decision.h"

#include "decisions/phase/reader/reader.h"
#include "decisions/phase/rules.h"
#include "decisions/phase/summary.h"
#include "kverdict/phase.h"

namespace kverdict::decisions {
namespace {

using Answer = v1::DeriveMachinePhaseResponse;

absl::string_view Outcome(const Answer& answer) { return LowerCaseName(answer.phase()); }

void Rules(const Answer& answer, FiredRule fired) { FireEach(answer.findings(), fired); }

}  // namespace

const Descriptor& MachinePhase() {
  static const auto* const kDescriptor = new DescriptorOf<Answer>(
      {.decision = v1::DECISION_MACHINE_PHASE,
       .name = "machine-phase",
       .title = "Machines",
       .needs = "a Machine of machine.openshift.io or cluster.x-k8s.io",
       .headings = phase::Headings(),
       .outcomes = LowerCaseNames<v1::MachinePhase>(),
       .rules = rules::phase::kAll,
       .reader = kube::PhaseReader(),
       .withhold = CallsForNoAction,
       .typed = Typed(DeriveMachinePhase, &v1::DecisionRequest::mutable_machine_phase,
                      &v1::DecisionResult::mutable_machine_phase),
       .is_about_machines = true},
      &v1::DecisionResult::machine_phase, Outcome, Rules, phase::Summarize);
  return *kDescriptor;
}

}  // namespace kverdict::decisions
