#include "decisions/restrictions/reader/doubt/withhold.h"

#include <algorithm>
#include <string>

#include "objects/doubt/doubts.h"
#include "objects/rules.h"
#include "values/finding.h"

namespace kverdict::kube {

void Withhold(const Doubt& doubt, v1::ExplainRestrictionsResponse& answer) {
  const bool blocks = !answer.patch().empty();
  if (!blocks && answer.proposed_patch().empty()) return;
  v1::Restriction& entry = *answer.add_restrictions();
  entry.set_rule(std::string(rules::input::kInDoubt.id));
  entry.set_severity(blocks ? v1::SEVERITY_WARNING : v1::SEVERITY_NOTE);
  entry.set_source(v1::RESTRICTION_SOURCE_SYSTEM);
  entry.set_effect(blocks ? v1::RESTRICTION_EFFECT_BLOCK : v1::RESTRICTION_EFFECT_NOTE);
  entry.set_message(
      DoubtMessage(doubt, blocks ? "So the patch that would be applied is only proposed."
                                 : "The proposed patch may breach a limit that is not seen."));
  entry.set_remedy(doubt.remedy);
  auto& entries = *answer.mutable_restrictions();
  std::stable_sort(entries.pointer_begin(), entries.pointer_end(),
                   [](const auto* a, const auto* b) { return a->rule() < b->rule(); });
  if (!blocks) return;

  answer.set_proposed_patch(answer.patch());
  answer.clear_patch();
  answer.mutable_proposed_pod_patches()->swap(*answer.mutable_pod_patches());
  answer.clear_history();
  answer.clear_next_eligible_time();
  for (v1::ContainerSizing& container : *answer.mutable_containers()) {
    *container.mutable_effective() = container.current();
  }
  const bool by_user = answer.status() == v1::AUTOMATION_STATUS_LIMITED_BY_USER ||
                       answer.status() == v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER;
  answer.set_status(by_user ? v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER
                            : v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM);
}

}  // namespace kverdict::kube
