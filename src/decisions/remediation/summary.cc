#include "decisions/remediation/summary.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"

namespace kverdict::remediation {
namespace {

using decisions::Cell;
using decisions::Summary;
using decisions::Tone;

constexpr size_t kMachinesListed = 10;

absl::string_view ActionWords(v1::RemediationAction action) {
  switch (action) {
    case v1::REMEDIATION_ACTION_WAIT:
      return "wait, as its repair or deletion has been asked for";
    case v1::REMEDIATION_ACTION_MARK_FOR_OWNER:
      return "mark it for its owner to replace";
    case v1::REMEDIATION_ACTION_DELETE_MACHINE:
      return "delete the Machine";
    case v1::REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST:
      return "create its external remediation request";
    case v1::REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST:
      return "delete its external remediation request";
    case v1::REMEDIATION_ACTION_ANNOTATE_EXTERNAL:
      return "annotate it for external remediation";
    default:
      return "none";
  }
}

bool NeedsNothing(const v1::RemediationVerdict& machine) {
  return machine.health() == v1::MACHINE_HEALTH_HEALTHY &&
         machine.action() == v1::REMEDIATION_ACTION_NONE;
}

int Rank(const v1::RemediationVerdict* machine) {
  if (machine->health() == v1::MACHINE_HEALTH_UNHEALTHY) return 0;
  return NeedsNothing(*machine) ? 2 : 1;
}

decisions::Note MachineNote(const v1::RemediationVerdict& machine, bool allowed) {
  std::string text = machine.message();
  if (machine.has_next_check()) {
    absl::StrAppend(&text, " Next check in ", decisions::ShortDuration(machine.next_check()), ".");
  }
  if (Rank(&machine) == 0 || machine.action() != v1::REMEDIATION_ACTION_NONE) {
    absl::StrAppend(&text, " Action: ", ActionWords(machine.action()),
                    allowed ? "." : ", as remediation is blocked.");
  }
  const std::string health =
      decisions::EnumWords(MachineHealth_Name(machine.health()), "MACHINE_HEALTH_");
  return {.label = absl::StrCat(machine.name(), " is ", health, " (", machine.rule(), ")"),
          .text = std::move(text),
          .rule = machine.rule(),
          .severity = machine.severity()};
}

void AddMachines(const v1::EvaluateRemediationResponse& answer, bool verbose, Summary& summary) {
  std::vector<const v1::RemediationVerdict*> machines;
  for (const v1::RemediationVerdict& machine : answer.machines()) {
    if (verbose || !NeedsNothing(machine)) machines.push_back(&machine);
  }
  std::ranges::stable_sort(machines, {}, Rank);
  const size_t listed = verbose ? machines.size() : std::min(machines.size(), kMachinesListed);
  for (size_t i = 0; i < listed; ++i) {
    summary.notes.push_back(MachineNote(*machines[i], answer.allowed()));
  }
  if (listed == machines.size()) return;
  summary.notes.push_back(
      {.text = absl::StrCat("... and ", machines.size() - listed, " more; -v lists all.")});
}

Cell Gate(const v1::EvaluateRemediationResponse& answer) {
  if (answer.paused()) return {"paused", Tone::kDoubtful};
  if (!answer.allowed()) return {"blocked", Tone::kBad};
  return answer.advisory() ? Cell{"advice only", Tone::kDoubtful} : Cell{"allowed", Tone::kGood};
}

}  // namespace

std::vector<absl::string_view> Headings() {
  return {"Remediation", "Machines", "Healthy", "Headroom", "Why"};
}

Summary Summarize(const v1::EvaluateRemediationResponse& answer, bool verbose) {
  const auto count = [&answer](int value) -> Cell {
    return {answer.paused() ? "" : absl::StrCat(value)};
  };
  Summary summary;
  summary.lines = {{Gate(answer), count(answer.status().expected_machines()),
                    count(answer.status().current_healthy()),
                    count(answer.status().remediations_allowed()),
                    decisions::WhyCell(answer.decided_by())}};
  AddNotes(answer.findings(), summary);
  AddMachines(answer, verbose, summary);
  return summary;
}

}  // namespace kverdict::remediation
