#include "decisions/policy/decision.h"

#include "decisions/policy/reader/reader.h"
#include "decisions/policy/rules.h"
#include "decisions/policy/summary.h"

namespace kverdict::decisions {
namespace {

void Rules(const v1::PolicyReview& review, FiredRule fired) { FireEach(review.findings(), fired); }

}  // namespace

const Descriptor& Policy() {
  static const auto* const kDescriptor = new DescriptorOf<v1::PolicyReview>(
      {.decision = v1::DECISION_POLICY,
       .name = "policy",
       .title = "Policy review",
       .needs = "a MachineHealthCheck, a Cluster with a topology, or a ClusterClass with a check",
       .headings = policy::Headings(),
       .outcomes = {"sound", "unjudged", "doubtful", "broken"},
       .rules = rules::policy::kAll,
       .reader = kube::PolicyReader(),
       .withhold = CallsForNoAction,
       .is_about_machines = true,
       .on_request = true,
       .shows_kinds = true},
      &v1::DecisionResult::policy_review, policy::Outcome, Rules, policy::Summarize);
  return *kDescriptor;
}

}  // namespace kverdict::decisions
