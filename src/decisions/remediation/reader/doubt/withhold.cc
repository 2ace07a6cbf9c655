#include "decisions/remediation/reader/doubt/withhold.h"

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "objects/doubt/doubts.h"
#include "objects/rules.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

constexpr int64_t kSecondsToWriteStatus = 10;

void WithholdActions(const Doubt& doubt, v1::EvaluateRemediationResponse& answer) {
  std::map<v1::RemediationAction, std::vector<absl::string_view>> names;
  for (v1::RemediationVerdict& verdict : *answer.mutable_machines()) {
    if (Acts(verdict)) names[verdict.action()].push_back(verdict.name());
    verdict.set_action(v1::REMEDIATION_ACTION_NONE);
    verdict.clear_reason();  // Owners choose the machines to delete by it.
  }
  const std::string actions = absl::StrJoin(names, "; ", [](std::string* out, const auto& entry) {
    absl::StrAppend(
        out, absl::StripPrefix(v1::RemediationAction_Name(entry.first), "REMEDIATION_ACTION_"),
        " for ", NameSome(entry.second));
  });
  AddFinding(*answer.mutable_findings(), rules::input::kInDoubt,
             DoubtMessage(doubt, actions.empty()
                                     ? "So the machines' health is only advice."
                                     : absl::StrCat("So no action is given; otherwise it would be ",
                                                    actions, ".")),
             doubt.remedy);
}

}  // namespace

bool Acts(const v1::RemediationVerdict& verdict) {
  return verdict.action() != v1::REMEDIATION_ACTION_NONE &&
         verdict.action() != v1::REMEDIATION_ACTION_WAIT;
}

void Withhold(const Doubt& doubt, v1::EvaluateRemediationResponse& answer) {
  WithholdActions(doubt, answer);
  answer.set_advisory(true);
}

void WithholdUntilStatusIsWritten(const Doubt& doubt, v1::EvaluateRemediationResponse& answer) {
  WithholdActions(doubt, answer);
  if (answer.has_requeue_after() && answer.requeue_after().seconds() < kSecondsToWriteStatus)
    return;
  answer.clear_requeue_after();
  answer.mutable_requeue_after()->set_seconds(kSecondsToWriteStatus);
}

}  // namespace kverdict::kube
