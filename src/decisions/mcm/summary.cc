#include "decisions/mcm/summary.h"

#include "absl/strings/str_cat.h"

namespace kverdict::mcm {

std::vector<absl::string_view> Headings() {
  return {"MCM replicas", "State", "Operation", "Machines", "Why"};
}

decisions::Summary Summarize(const v1::ComputeMcmReplicasResponse& answer, bool /*verbose*/) {
  using decisions::EnumWords;
  decisions::Summary summary;
  AddNotes(answer.findings(), summary);
  summary.lines = {{
      {absl::StrCat(answer.replicas()), ToneOf(summary)},
      {EnumWords(HibernationState_Name(answer.hibernation_state()), "HIBERNATION_STATE_")},
      {EnumWords(ShootOperation_Name(answer.operation()), "SHOOT_OPERATION_")},
      {EnumWords(MachineEvidence_Name(answer.machine_evidence()), "MACHINE_EVIDENCE_")},
      decisions::WhyCell(answer.decided_by()),
  }};
  return summary;
}

}  // namespace kverdict::mcm
