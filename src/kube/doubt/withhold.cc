#include "kube/doubt/withhold.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "kverdict/error.h"
#include "rules/finding.h"
#include "rules/input.h"
#include "rules/mcm.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

constexpr const Rule& kRule = rules::input::kInDoubt;
constexpr int64_t kSecondsToWriteStatus = 10;

std::string Say(const Doubt& doubt, absl::string_view consequence) {
  return absl::StrCat("The evidence is in doubt: ", doubt.reason, ". ", consequence);
}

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
  AddFinding(
      *answer.mutable_findings(), kRule,
      Say(doubt, actions.empty()
                     ? "So the machines' health is only advice."
                     : absl::StrCat("So no action is given; otherwise it would be ", actions, ".")),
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

absl::Status Withhold(const Doubt& doubt, v1::ComputeMcmReplicasResponse& answer) {
  if (answer.replicas() > 0) return absl::OkStatus();
  const std::string rule = answer.decided_by();
  const bool idle = rule == rules::mcm::kWorkerless.id || rule == rules::mcm::kHibernated.id ||
                    rule == rules::mcm::kCreatedHibernated.id;
  if (!idle || answer.operation() == v1::SHOOT_OPERATION_MIGRATE ||
      answer.operation() == v1::SHOOT_OPERATION_RESTORE) {
    return MissingEvidence(
        Say(doubt, absl::StrCat("Otherwise MCM would get 0 replicas, by ", rule,
                                "; starting it could do harm too, so leave it as it is.")),
        doubt.remedy);
  }
  answer.set_replicas(1);
  answer.set_decided_by(std::string(kRule.id));
  if (answer.machine_evidence() == v1::MACHINE_EVIDENCE_NONE) {
    answer.set_machine_evidence(v1::MACHINE_EVIDENCE_UNKNOWN);
  }
  answer.clear_findings();
  AddFinding(*answer.mutable_findings(), kRule,
             Say(doubt, absl::StrCat("So MCM stays up; otherwise it would get 0 replicas, by ",
                                     rule, ".")),
             doubt.remedy);
  return absl::OkStatus();
}

void Withhold(const Doubt& doubt, v1::ExplainRestrictionsResponse& answer) {
  const bool blocks = !answer.patch().empty();
  if (!blocks && answer.proposed_patch().empty()) return;
  v1::Restriction& entry = *answer.add_restrictions();
  entry.set_rule(std::string(kRule.id));
  entry.set_source(v1::RESTRICTION_SOURCE_SYSTEM);
  entry.set_effect(blocks ? v1::RESTRICTION_EFFECT_BLOCK : v1::RESTRICTION_EFFECT_NOTE);
  entry.set_message(Say(doubt, blocks ? "So the patch that would be applied is only proposed."
                                      : "The proposed patch may breach a limit that is not seen."));
  entry.set_remedy(doubt.remedy);
  auto& entries = *answer.mutable_restrictions();
  std::stable_sort(entries.pointer_begin(), entries.pointer_end(),
                   [](const auto* a, const auto* b) { return a->rule() < b->rule(); });
  if (!blocks) return;

  answer.set_proposed_patch(answer.patch());
  answer.clear_patch();
  answer.clear_next_eligible_time();
  for (v1::ContainerSizing& container : *answer.mutable_containers()) {
    *container.mutable_effective() = container.current();
  }
  const bool by_user = answer.status() == v1::AUTOMATION_STATUS_LIMITED_BY_USER ||
                       answer.status() == v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER;
  answer.set_status(by_user ? v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER
                            : v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM);
}

void WithholdAll(const Doubt& doubt, v1::DecideObjectsResponse& response) {
  for (v1::DecisionResult& result : *response.mutable_results()) {
    const auto& machines = result.remediation().machines();
    if (std::any_of(machines.begin(), machines.end(), Acts)) {
      Withhold(doubt, *result.mutable_remediation());
    } else if (result.has_restrictions()) {
      Withhold(doubt, *result.mutable_restrictions());
    } else if (result.has_mcm_replicas()) {
      const absl::Status status = Withhold(doubt, *result.mutable_mcm_replicas());
      if (!status.ok()) *result.mutable_error() = ToError(status);
    }
  }
}

}  // namespace kverdict::kube
