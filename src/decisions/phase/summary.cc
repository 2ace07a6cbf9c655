#include "decisions/phase/summary.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace kverdict::phase {
namespace {

using decisions::ShortDuration;

std::string WaitingWords(const v1::DeriveMachinePhaseResponse& answer) {
  if (answer.waiting_for() == v1::WAITING_FOR_NOTHING) return "";
  std::string words = absl::StrReplaceAll(
      decisions::EnumWords(WaitingFor_Name(answer.waiting_for()), "WAITING_FOR_"),
      {{"csr", "CSR"}, {" id", " ID"}, {"pre ", "pre-"}, {"ignition", "Ignition"}});
  if (answer.decided_by() == "replicas.short") words = "replicas";
  if (words.empty()) words = answer.phase() == v1::MACHINE_PHASE_DELETING ? "deletion" : "unknown";
  if (!answer.has_waiting_duration()) return words;
  return absl::StrCat(words, " (", answer.stuck() ? "stuck " : "",
                      ShortDuration(answer.waiting_duration()), ")");
}

// Upstream's phase stays Running however the Node is, which must not read as fine.
std::string PhaseWords(const v1::DeriveMachinePhaseResponse& answer) {
  const auto finds_sick = [](const v1::Finding& finding) {
    return finding.severity() >= v1::SEVERITY_WARNING &&
           (finding.rule() == "cause.unhealthy" || finding.rule() == "cause.node-unhealthy" ||
            finding.rule() == "cause.node-gone");
  };
  const bool sick = answer.phase() == v1::MACHINE_PHASE_RUNNING &&
                    std::any_of(answer.findings().begin(), answer.findings().end(), finds_sick);
  return absl::StrCat(answer.phase_name(), sick ? " (unhealthy)" : "");
}

}  // namespace

std::vector<absl::string_view> Headings() {
  return {"Phase", "Type", "Region", "Zone", "Age", "Waiting for"};
}

decisions::Summary Summarize(const v1::DeriveMachinePhaseResponse& answer, bool /*verbose*/) {
  decisions::Summary summary;
  AddNotes(answer.findings(), summary);
  const bool grave = answer.stuck() || answer.phase() == v1::MACHINE_PHASE_FAILED;
  summary.lines = {{
      {PhaseWords(answer), grave ? decisions::Tone::kBad : ToneOf(summary)},
      {answer.instance_type()},
      {answer.region()},
      {answer.zone()},
      {answer.has_age() ? ShortDuration(answer.age()) : ""},
      {WaitingWords(answer)},
  }};
  return summary;
}

}  // namespace kverdict::phase
