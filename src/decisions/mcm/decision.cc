#include "decisions/mcm/decision.h"

#include "decisions/mcm/reader/reader.h"
#include "decisions/mcm/reader/withhold.h"
#include "decisions/mcm/rules.h"
#include "decisions/mcm/summary.h"
#include "kverdict/mcm.h"

namespace kverdict::decisions {
namespace {

using Answer = v1::ComputeMcmReplicasResponse;

absl::string_view Outcome(const Answer& answer) {
  return answer.replicas() > 0 ? "scaled_up" : "scaled_down";
}

void Rules(const Answer& answer, FiredRule fired) { FireEach(answer.findings(), fired); }

absl::Status Withhold(const Doubt& doubt, v1::DecisionResult& result) {
  return kube::Withhold(doubt, *result.mutable_mcm_replicas());
}

}  // namespace

const Descriptor& McmReplicas() {
  static const auto* const kDescriptor = new DescriptorOf<Answer>(
      {.decision = v1::DECISION_MCM_REPLICAS,
       .name = "mcm-replicas",
       .title = "Shoots",
       .needs = "a Shoot, or a Cluster of extensions.gardener.cloud that holds one",
       .headings = mcm::Headings(),
       .outcomes = {"scaled_up", "scaled_down"},
       .rules = rules::mcm::kAll,
       .reader = kube::McmReader(),
       .withhold = Withhold,
       .typed = Typed(ComputeMcmReplicas, &v1::DecisionRequest::mutable_mcm_replicas,
                      &v1::DecisionResult::mutable_mcm_replicas),
       .is_about_machines = true},
      &v1::DecisionResult::mcm_replicas, Outcome, Rules, mcm::Summarize);
  return *kDescriptor;
}

}  // namespace kverdict::decisions
