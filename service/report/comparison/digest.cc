#include "report/comparison/digest.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "decisions/registry.h"
#include "library/catalogue.h"
#include "objects/object.h"

namespace kverdict::report {
namespace {

using decisions::Cell;
using decisions::Note;

// An object stays the same when it is read in another version of its API.
std::string KeyOf(const v1::DecisionResult& result) {
  const v1::Subject& subject = result.subject();
  const absl::string_view api_version = subject.api_version();
  return absl::StrCat(result.decision(), "\n", api_version.substr(0, api_version.find('/')), "\n",
                      subject.kind(), "\n", kube::NamespaceOrDefault(subject.namespace_()), "\n",
                      subject.name());
}

// What an owner or a drain would do is worth telling even when it is what one hopes for.
bool OnlyConfirms(absl::string_view id, v1::Severity severity) {
  if (severity > v1::SEVERITY_NOTE || absl::StartsWith(id, "owner.")) return false;
  const Rule* rule = rules::FindRule(id);
  return rule != nullptr && rule->quiet && !absl::StartsWith(id, "drain.");
}

// Such a cell says what the rest of its line is about.
bool NamesTheLine(absl::string_view heading) {
  return heading == "Container" || heading == "Field" || heading == "Pool";
}

void AddLine(const std::vector<Cell>& line, Digest& digest) {
  const std::vector<absl::string_view>& headings = digest.decision->headings;
  std::string about;
  for (size_t i = 0; i < std::min(line.size(), headings.size()); ++i) {
    if (line[i].text.empty() || headings[i] == "Age") continue;
    if (NamesTheLine(headings[i])) {
      // "(3 pods)" counts, and names nothing.
      if (headings[i] == "Container" && absl::StartsWith(line[i].text, "(")) continue;
      absl::StrAppend(&about, about.empty() ? "" : " ", line[i].text);
      continue;
    }
    std::string value = line[i].text;
    if (headings[i] == "Waiting for") {
      value.resize(std::min(value.size(), value.find(" (")));
      if (digest.result->machine_phase().stuck()) value += " (stuck)";
    }
    const bool of_subject = about.empty() || headings[i] == "Automation";
    digest.values.push_back({of_subject
                                 ? std::string(headings[i])
                                 : absl::StrCat(about, ", ", absl::AsciiStrToLower(headings[i])),
                             std::move(value)});
  }
}

void AddVerdict(const v1::RemediationVerdict& machine, Digest& digest) {
  std::string state = decisions::EnumWords(MachineHealth_Name(machine.health()), "MACHINE_HEALTH_");
  if (const absl::string_view repair = RepairWords(machine.action()); !repair.empty()) {
    absl::StrAppend(&state, ", to be ", repair);
  } else if (machine.action() == v1::REMEDIATION_ACTION_WAIT) {
    state += ", being dealt with";
  } else if (machine.action() == v1::REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST) {
    state += ", its external request to be withdrawn";
  }
  digest.values.push_back({"Machine " + machine.name(), std::move(state)});
  if (machine.health() == v1::MACHINE_HEALTH_HEALTHY) return;
  digest.findings.push_back({absl::StrCat(machine.rule(), "\n", machine.name()),
                             {.label = machine.rule(),
                              .text = absl::StrCat(machine.name(), ": ", machine.message()),
                              .rule = machine.rule(),
                              .severity = machine.severity()}});
}

void AddError(const v1::Error& error, Digest& digest) {
  const bool lacking = error.code() == static_cast<int>(absl::StatusCode::kFailedPrecondition);
  digest.findings.push_back({absl::StrCat(error.code(), "\n", error.field()),
                             {.label = lacking ? "Missing evidence" : "Invalid",
                              .text = error.message(),
                              .severity = v1::SEVERITY_ERROR}});
}

void AddAnswer(const decisions::Descriptor& decision, Digest& digest) {
  const v1::DecisionResult& result = *digest.result;
  // A health check's verbose summary only adds its machines, which are taken from the answer.
  decisions::Summary summary =
      decision.Summarize(decision.AnswerIn(result), !result.has_remediation());
  for (const std::vector<Cell>& line : summary.lines) AddLine(line, digest);
  if (result.has_restrictions()) {
    for (const v1::Restriction& entry : result.restrictions().restrictions()) {
      if (OnlyConfirms(entry.rule(), entry.severity())) continue;
      digest.findings.push_back(
          {absl::StrCat(entry.rule(), "\n", entry.container(), "\n", entry.resource()),
           decisions::NoteOf(entry)});
    }
    return;
  }
  for (Note& note : summary.notes) {
    const bool is_finding = !note.rule.empty() && note.label == note.rule;
    if (!is_finding || OnlyConfirms(note.rule, note.severity)) continue;
    digest.findings.push_back({std::string(note.rule), std::move(note)});
  }
  for (const v1::RemediationVerdict& machine : result.remediation().machines()) {
    AddVerdict(machine, digest);
  }
}

}  // namespace

absl::string_view RepairWords(v1::RemediationAction action) {
  switch (action) {
    case v1::REMEDIATION_ACTION_MARK_FOR_OWNER:
      return "marked for replacement";
    case v1::REMEDIATION_ACTION_DELETE_MACHINE:
      return "deleted";
    case v1::REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST:
    case v1::REMEDIATION_ACTION_ANNOTATE_EXTERNAL:
      return "handed to an external controller";
    default:
      return "";
  }
}

std::vector<Digest> DigestsOf(const v1::DecideObjectsResponse& response) {
  std::vector<Digest> digests;
  digests.reserve(static_cast<size_t>(response.results_size()));
  absl::flat_hash_map<std::string, int> namesakes;
  for (const v1::DecisionResult& result : response.results()) {
    const decisions::Descriptor* decision = decisions::Find(result.decision());
    if (decision == nullptr) continue;
    Digest digest = {KeyOf(result), &decision->traits(), &result};
    const int earlier = namesakes[digest.key]++;
    absl::StrAppend(&digest.key, "\n", earlier);
    if (result.has_error()) {
      AddError(result.error(), digest);
    } else {
      AddAnswer(*decision, digest);
    }
    digests.push_back(std::move(digest));
  }
  return digests;
}

}  // namespace kverdict::report
