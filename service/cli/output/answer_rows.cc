#include "cli/output/answer_rows.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "cli/decisions.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

constexpr int kMachinesListed = 10;

bool IsAnyOf(absl::string_view rule, std::initializer_list<absl::string_view> rules) {
  return std::find(rules.begin(), rules.end(), rule) != rules.end();
}

// "HIBERNATION_STATE_WAKING_UP" less its prefix is "waking up".
std::string Words(absl::string_view value, absl::string_view prefix) {
  const std::string words = absl::AsciiStrToLower(absl::StripPrefix(value, prefix));
  return words == "unspecified" ? "" : absl::StrReplaceAll(words, {{"_", " "}});
}

// As kubectl prints an age: 90s, 25m, 5h, 12d.
std::string ShortDuration(const google::protobuf::Duration& duration) {
  constexpr std::array<std::pair<int64_t, const char*>, 3> kUnits = {
      {{86400, "d"}, {3600, "h"}, {60, "m"}}};
  for (const auto& [seconds, unit] : kUnits) {
    if (duration.seconds() >= 2 * seconds) return absl::StrCat(duration.seconds() / seconds, unit);
  }
  return absl::StrCat(duration.seconds(), "s");
}

// A rule's id less its family.
Cell Why(const std::string& rule) { return {rule.substr(rule.find('.') + 1)}; }

Ink InkOf(Concern concern) { return concern == Concern::kProblem ? Ink::kYellow : Ink::kGreen; }

template <typename Findings>
void AddFindings(const Findings& findings, bool verbose, RatedRow& rated) {
  if (rated.concern == Concern::kNone && !verbose) return;
  const Ink ink = rated.concern == Concern::kProblem ? Ink::kYellow : Ink::kFaint;
  for (const auto& finding : findings) {
    rated.row.notes.push_back({finding.rule() + ":", ink, finding.message(), finding.remedy()});
  }
}

RatedRow ErrorRow(const v1::Error& error) {
  // What fetches missing evidence is listed once, after all the tables.
  const Note note = LacksEvidence(error)
                        ? Note{"Missing evidence:", Ink::kRed, error.message()}
                        : Note{"Invalid:", Ink::kRed, error.message(), error.remedy()};
  return {Concern::kNoAnswer, {"", {{{"no answer", Ink::kRed}}}, {note}}};
}

absl::string_view ActionWords(v1::RemediationAction action) {
  switch (action) {
    case v1::REMEDIATION_ACTION_WAIT:
      return "wait, as remediation is under way";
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

void AddMachines(const v1::EvaluateRemediationResponse& answer, bool verbose, Row& row) {
  std::vector<const v1::RemediationVerdict*> machines;
  for (const v1::RemediationVerdict& machine : answer.machines()) {
    if (verbose || !NeedsNothing(machine)) machines.push_back(&machine);
  }
  const auto rank = [](const v1::RemediationVerdict* machine) {
    return machine->health() == v1::MACHINE_HEALTH_UNHEALTHY ? 0 : NeedsNothing(*machine) ? 2 : 1;
  };
  std::ranges::stable_sort(machines, {}, rank);
  const size_t listed =
      verbose ? machines.size() : std::min<size_t>(machines.size(), kMachinesListed);
  for (size_t i = 0; i < listed; ++i) {
    const v1::RemediationVerdict& machine = *machines[i];
    std::string outlook;
    if (machine.has_next_check()) {
      outlook = absl::StrCat(" Next check in ", ShortDuration(machine.next_check()), ".");
    }
    if (rank(&machine) == 0 || machine.action() != v1::REMEDIATION_ACTION_NONE) {
      absl::StrAppend(&outlook, " Action: ", ActionWords(machine.action()),
                      answer.allowed() ? "." : ", as remediation is blocked.");
    }
    const std::string health = Words(MachineHealth_Name(machine.health()), "MACHINE_HEALTH_");
    constexpr std::array<Ink, 3> kInks = {Ink::kRed, Ink::kYellow, Ink::kGreen};
    row.notes.push_back({absl::StrCat(machine.name(), " is ", health), kInks[rank(&machine)],
                         absl::StrCat("(", machine.rule(), "): ", machine.message(), outlook)});
  }
  if (listed < machines.size()) {
    row.notes.push_back(
        {"", Ink::kPlain,
         absl::StrCat("... and ", machines.size() - listed, " more; -v lists all.")});
  }
}

RatedRow RemediationRow(const v1::EvaluateRemediationResponse& answer, bool verbose) {
  RatedRow rated;
  const int expected_findings = answer.decided_by() == "remediation.no-targets" ? 1 : 0;
  if (!answer.allowed() || answer.findings_size() > expected_findings ||
      !std::all_of(answer.machines().begin(), answer.machines().end(), NeedsNothing)) {
    rated.concern = Concern::kProblem;
  }
  const auto count = [&answer](int value) -> Cell {
    return {answer.paused() ? "" : absl::StrCat(value)};
  };
  const Cell gate = answer.paused()     ? Cell{"paused", Ink::kYellow}
                    : !answer.allowed() ? Cell{"blocked", Ink::kRed}
                    : answer.advisory() ? Cell{"advice only", Ink::kYellow}
                                        : Cell{"allowed", Ink::kGreen};
  rated.row.lines = {{gate, count(answer.status().expected_machines()),
                      count(answer.status().current_healthy()),
                      count(answer.status().remediations_allowed()), Why(answer.decided_by())}};
  AddFindings(answer.findings(), verbose, rated);
  AddMachines(answer, verbose, rated.row);
  return rated;
}

Concern ShootConcern(const v1::ComputeMcmReplicasResponse& answer) {
  const bool settled = answer.hibernation_state() == v1::HIBERNATION_STATE_AWAKE
                           ? IsAnyOf(answer.decided_by(), {"mcm.awake", "mcm.machines-exist"})
                           : answer.decided_by() == "mcm.hibernated";
  if (!settled && answer.decided_by() != "mcm.workerless") return Concern::kProblem;
  Concern concern = Concern::kNone;
  for (const v1::Finding& finding : answer.findings()) {
    if (finding.rule() == "mcm.api-server-down") return Concern::kProblem;
    if (IsAnyOf(finding.rule(), {"mcm.meltdown-unchecked", "mcm.machines-unknown"})) {
      concern = Concern::kRemark;
    }
  }
  return concern;
}

RatedRow ShootRow(const v1::ComputeMcmReplicasResponse& answer, bool verbose) {
  RatedRow rated{ShootConcern(answer), {}};
  rated.row.lines = {{
      {absl::StrCat(answer.replicas()), InkOf(rated.concern)},
      {Words(HibernationState_Name(answer.hibernation_state()), "HIBERNATION_STATE_")},
      {Words(ShootOperation_Name(answer.operation()), "SHOOT_OPERATION_")},
      {Words(MachineEvidence_Name(answer.machine_evidence()), "MACHINE_EVIDENCE_")},
      Why(answer.decided_by()),
  }};
  AddFindings(answer.findings(), verbose, rated);
  // The row already says that all is well.
  if (rated.concern == Concern::kRemark && !verbose) rated.row.notes.erase(rated.row.notes.begin());
  return rated;
}

std::string WaitingWords(const v1::DeriveMachinePhaseResponse& answer) {
  if (answer.waiting_for() == v1::WAITING_FOR_NOTHING) return "";
  std::string words = absl::StrReplaceAll(
      Words(WaitingFor_Name(answer.waiting_for()), "WAITING_FOR_"),
      {{"csr", "CSR"}, {" id", " ID"}, {"pre ", "pre-"}, {"ignition", "Ignition"}});
  if (words.empty()) words = "unknown";
  if (!answer.has_waiting_duration()) return words;
  return absl::StrCat(words, " (", answer.stuck() ? "stuck " : "",
                      ShortDuration(answer.waiting_duration()), ")");
}

RatedRow MachineRow(const v1::DeriveMachinePhaseResponse& answer, bool verbose) {
  RatedRow rated;
  if (answer.waiting_for() != v1::WAITING_FOR_NOTHING || answer.findings_size() > 1) {
    rated.concern = Concern::kProblem;
  }
  const bool grave = answer.stuck() || answer.phase() == v1::MACHINE_PHASE_FAILED;
  rated.row.lines = {{
      {answer.phase_name(), grave ? Ink::kRed : InkOf(rated.concern)},
      {answer.instance_type()},
      {answer.region()},
      {answer.zone()},
      {answer.has_age() ? ShortDuration(answer.age()) : ""},
      {WaitingWords(answer)},
  }};
  AddFindings(answer.findings(), verbose, rated);
  return rated;
}

using Field = std::pair<const char*, const std::string& (v1::ResourceValues::*)() const>;
constexpr std::array<Field, 4> kFields = {{{"cpu request", &v1::ResourceValues::cpu_request},
                                           {"cpu limit", &v1::ResourceValues::cpu_limit},
                                           {"memory request", &v1::ResourceValues::memory_request},
                                           {"memory limit", &v1::ResourceValues::memory_limit}}};

// Returns whether any effective value falls short of its recommendation.
bool AddValues(const v1::ContainerSizing& container, bool verbose, Row& row) {
  bool held = false;
  for (const auto& [name, value] : kFields) {
    const std::string& current = (container.current().*value)();
    const std::string& recommended = (container.recommended().*value)();
    const std::string& effective = (container.effective().*value)();
    if (recommended == current && effective == current && (!verbose || current.empty())) continue;
    held = held || effective != recommended;
    const Ink ink = effective == recommended ? Ink::kGreen : Ink::kYellow;
    row.lines.push_back({{container.name()}, {name}, {current}, {recommended}, {effective, ink}});
  }
  return held;
}

std::string StatusWords(v1::AutomationStatus status) {
  if (status == v1::AUTOMATION_STATUS_NOT_ENABLED) return "advice only";
  if (status == v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER) return "limited by both";
  return Words(AutomationStatus_Name(status), "AUTOMATION_STATUS_");
}

RatedRow WorkloadRow(const v1::ExplainRestrictionsResponse& answer, bool verbose) {
  RatedRow rated;
  bool held = false;
  for (const v1::ContainerSizing& container : answer.containers()) {
    held = AddValues(container, verbose, rated.row) || held;
  }
  for (const v1::Restriction& restriction : answer.restrictions()) {
    const bool minor = restriction.effect() == v1::RESTRICTION_EFFECT_NOTE ||
                       restriction.rule() == "system.insignificant-change" || !held;
    rated.concern = std::min(rated.concern, minor ? Concern::kRemark : Concern::kProblem);
  }
  if (answer.status() == v1::AUTOMATION_STATUS_STOPPED) rated.concern = Concern::kProblem;
  if (rated.row.lines.empty()) rated.row.lines = {{{""}, {"no change"}, {""}, {""}, {""}}};
  rated.row.lines.front().push_back({StatusWords(answer.status()), InkOf(rated.concern)});
  AddFindings(answer.restrictions(), verbose, rated);
  if (answer.has_next_eligible_time()) {
    rated.row.notes.push_back(
        {"Next change due:", Ink::kBold,
         TimeText(absl::FromUnixSeconds(answer.next_eligible_time().seconds()))});
  }
  if (verbose && !answer.patch().empty()) {
    rated.row.notes.push_back({"Patch:", Ink::kBold, answer.patch()});
  }
  if (verbose && !answer.proposed_patch().empty()) {
    rated.row.notes.push_back({"Proposed patch:", Ink::kBold, answer.proposed_patch()});
  }
  return rated;
}

}  // namespace

Table EmptyTable(v1::Decision decision) {
  switch (decision) {
    case v1::DECISION_REMEDIATION:
      return {{"NAME", "REMEDIATION", "MACHINES", "HEALTHY", "HEADROOM", "WHY"}, "Why:", {}};
    case v1::DECISION_MCM_REPLICAS:
      return {{"NAME", "MCM REPLICAS", "STATE", "OPERATION", "MACHINES", "WHY"}, "Why:", {}};
    case v1::DECISION_MACHINE_PHASE:
      return {
          {"NAME", "PHASE", "TYPE", "REGION", "ZONE", "AGE", "WAITING FOR"}, "Waiting for:", {}};
    default:
      return {{"NAME", "CONTAINER", "FIELD", "CURRENT", "RECOMMENDED", "EFFECTIVE", "AUTOMATION"},
              "Automation:",
              {}};
  }
}

RatedRow ToRow(const v1::DecisionResult& result, bool verbose) {
  if (result.has_remediation()) return RemediationRow(result.remediation(), verbose);
  if (result.has_mcm_replicas()) return ShootRow(result.mcm_replicas(), verbose);
  if (result.has_machine_phase()) return MachineRow(result.machine_phase(), verbose);
  if (result.has_restrictions()) return WorkloadRow(result.restrictions(), verbose);
  return ErrorRow(result.error());
}

}  // namespace kverdict::cli
