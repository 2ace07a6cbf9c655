#include "decisions/mcm/reader/withhold.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "decisions/mcm/rules.h"
#include "objects/doubt/doubts.h"
#include "objects/rules.h"
#include "values/errors.h"
#include "values/finding.h"

namespace kverdict::kube {

absl::Status Withhold(const Doubt& doubt, v1::ComputeMcmReplicasResponse& answer) {
  if (answer.replicas() > 0) return absl::OkStatus();
  const std::string rule = answer.decided_by();
  const bool idle = rule == rules::mcm::kWorkerless.id || rule == rules::mcm::kHibernated.id ||
                    rule == rules::mcm::kCreatedHibernated.id;
  if (!idle || answer.operation() == v1::SHOOT_OPERATION_MIGRATE ||
      answer.operation() == v1::SHOOT_OPERATION_RESTORE) {
    return MissingEvidence(
        DoubtMessage(doubt, absl::StrCat("Otherwise MCM would get 0 replicas, by ", rule,
                                         "; starting it could do harm too, so leave it as it is.")),
        doubt.remedy);
  }
  answer.set_replicas(1);
  answer.set_decided_by(std::string(rules::input::kInDoubt.id));
  if (answer.machine_evidence() == v1::MACHINE_EVIDENCE_NONE) {
    answer.set_machine_evidence(v1::MACHINE_EVIDENCE_UNKNOWN);
  }
  answer.clear_findings();
  AddFinding(
      *answer.mutable_findings(), rules::input::kInDoubt,
      DoubtMessage(doubt, absl::StrCat("So MCM stays up; otherwise it would get 0 replicas, by ",
                                       rule, ".")),
      doubt.remedy);
  return absl::OkStatus();
}

}  // namespace kverdict::kube
