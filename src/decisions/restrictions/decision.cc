#include "decisions/restrictions/decision.h"

#include "decisions/restrictions/reader/doubt/withhold.h"
#include "decisions/restrictions/reader/reader.h"
#include "decisions/restrictions/rules.h"
#include "decisions/restrictions/summary.h"
#include "kverdict/restrictions.h"

namespace kverdict::decisions {
namespace {

using Answer = v1::ExplainRestrictionsResponse;

// A workload always has a status, so "none" is left out.
std::vector<std::string> Outcomes() {
  const std::vector<std::string>& statuses = LowerCaseNames<v1::AutomationStatus>();
  return {statuses.begin() + 1, statuses.end()};
}

absl::string_view Outcome(const Answer& answer) { return LowerCaseName(answer.status()); }

void Rules(const Answer& answer, FiredRule fired) { FireEach(answer.restrictions(), fired); }

absl::Status Withhold(const Doubt& doubt, v1::DecisionResult& result) {
  kube::Withhold(doubt, *result.mutable_restrictions());
  return absl::OkStatus();
}

}  // namespace

const Descriptor& Restrictions() {
  static const auto* const kDescriptor = new DescriptorOf<Answer>(
      {.decision = v1::DECISION_RESTRICTIONS,
       .name = "restrictions",
       .title = "Workloads",
       .needs = "a workload with its Recommendation, with KRR's report, or with a "
                "VerticalPodAutoscaler that recommends values",
       .headings = restrictions::Headings(),
       .outcomes = Outcomes(),
       .rules = rules::restrictions::kAll,
       .reader = kube::RestrictionsReader(),
       .withhold = Withhold,
       .typed = Typed(ExplainRestrictions, &v1::DecisionRequest::mutable_restrictions,
                      &v1::DecisionResult::mutable_restrictions),
       .shows_kinds = true},
      &v1::DecisionResult::restrictions, Outcome, Rules, restrictions::Summarize);
  return *kDescriptor;
}

}  // namespace kverdict::decisions
