#include "report/documents/wording.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/version.h"
#include "decisions/registry.h"
#include "library/internals.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::report {
namespace {

std::string Some(const std::vector<std::string>& names) {
  return NameSome(std::vector<absl::string_view>(names.begin(), names.end()));
}

// The Clusters of Cluster API, and the names that Machines give theirs.
std::vector<std::string> ClustersIn(const ObjectSet& objects) {
  const kube::Index index = ObjectSetInternals::IndexOf(objects);
  std::set<absl::string_view> names;
  for (const kube::Object* cluster : index.All({"cluster.x-k8s.io", "Cluster"})) {
    names.insert(cluster->name);
  }
  for (const kube::Object* machine : index.All({"cluster.x-k8s.io", "Machine"})) {
    names.insert(machine->json["spec"]["clusterName"].text());
  }
  for (const kube::Object* machine : index.All({"machine.openshift.io", "Machine"})) {
    const kube::Json& labels = machine->json["metadata"]["labels"];
    names.insert(labels["machine.openshift.io/cluster-api-cluster"].text());
  }
  names.erase("");
  return {names.begin(), names.end()};
}

std::string ClusterOf(const Circumstances& run) {
  if (!run.live_cluster.empty()) return run.live_cluster;
  const std::string names = run.sources == nullptr ? "" : Some(ClustersIn(*run.sources));
  return names.empty() ? "not named in the input" : names;
}

std::string TimeOf(absl::Time time, absl::string_view source) {
  return absl::StrCat(TimeText(time), " (", source, ")");
}

Fact FactOf(const char* label, const Side& side) {
  return {label, absl::StrCat(side.name, ", as of ", TimeOf(side.time, side.time_source))};
}

enum Grade : uint8_t { kProblem, kNoAnswer, kUnjudged, kFine };

Grade GradeOf(const Row& row) {
  if (row.result->has_error()) return kNoAnswer;
  if (row.severity >= v1::SEVERITY_WARNING) return kProblem;
  const decisions::Descriptor& decision = *decisions::Find(row.result->decision());
  return decision.OutcomeOf(decision.AnswerIn(*row.result)) == "unjudged" ? kUnjudged : kFine;
}

std::string VerdictOf(const Comparison& comparison) {
  if (comparison.hypothetical) return "Hypothetical: none of this has happened";
  long long changes = 0;
  for (const Step& step : comparison.steps) changes += std::ssize(step.changes);
  return changes == 0 ? "No answer has changed" : Counted(changes, "changed answer");
}

}  // namespace

std::vector<Fact> FactsOf(const Report& report) {
  const Circumstances& run = *report.circumstances;
  std::vector<Fact> facts = {{"Cluster", ClusterOf(run)}};
  if (report.comparison == nullptr) {
    if (!run.live_scope.empty()) facts.push_back({"Scope", run.live_scope});
    if (!run.paths.empty()) facts.push_back({"Input", Some(run.paths)});
    facts.push_back({"As of", TimeOf(run.time, run.time_source)});
  } else if (report.comparison->hypothetical) {
    facts.push_back(FactOf("From", report.comparison->before));
    facts.push_back({"Suppose", absl::StrJoin(report.comparison->assumptions, " ")});
  } else {
    facts.push_back(FactOf("Old", report.comparison->before));
    facts.push_back(FactOf("New", report.comparison->after));
  }
  if (!report.objects_read.empty()) {
    facts.push_back({"Read", absl::StrJoin(report.objects_read, ", ")});
  }
  facts.push_back({"Made by", absl::StrCat("kverdict ", service::Version())});
  return facts;
}

std::string VerdictOf(const Report& report) {
  if (report.comparison != nullptr) return VerdictOf(*report.comparison);
  if (report.emptiness.has_value()) return "Nothing to decide";
  constexpr std::array kWords = {" to look at", " without an answer", " not judged", " fine"};
  std::array<int, kWords.size()> counts = {};
  for (const Section& section : report.sections) {
    for (const Row& row : section.rows) ++counts.at(GradeOf(row));
  }
  std::vector<std::string> parts;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) parts.push_back(absl::StrCat(counts[i], kWords[i]));
  }
  const auto doubts = std::ranges::count_if(
      report.warnings, [](const Note& note) { return note.severity >= v1::SEVERITY_WARNING; });
  if (doubts > 0) parts.push_back(Counted(doubts, "warning") + " about the input");
  return absl::StrJoin(parts, ", ");
}

v1::Severity WorstOf(const Section& section) {
  v1::Severity worst = v1::SEVERITY_UNSPECIFIED;
  for (const Row& row : section.rows) worst = std::max(worst, row.severity);
  return worst;
}

std::vector<const Section*> ProblemsFirst(const Report& report) {
  std::vector<const Section*> sections;
  sections.reserve(report.sections.size());
  for (const Section& section : report.sections) sections.push_back(&section);
  std::ranges::stable_sort(sections, std::greater<>(), [](const Section* section) {
    return std::max(WorstOf(*section), v1::SEVERITY_NOTE);
  });
  return sections;
}

bool IsUnremarkable(const Row& row) {
  return row.severity < v1::SEVERITY_WARNING && row.summary.notes.empty();
}

absl::string_view SeverityWord(v1::Severity severity) {
  if (severity == v1::SEVERITY_ERROR) return "error";
  if (severity == v1::SEVERITY_WARNING) return "warning";
  return severity == v1::SEVERITY_NOTE ? "note" : "";
}

std::string SourceText(const std::optional<v1::SourceLocation>& source) {
  if (!source.has_value()) return "";
  return source->line() > 0 ? absl::StrCat(source->file(), ":", source->line()) : source->file();
}

std::string SentenceOf(const Affected& affected) {
  const std::vector<absl::string_view> others(affected.names.begin() + 1, affected.names.end());
  return absl::StrCat(affected.names.front(), " ", affected.state,
                      others.empty() ? "" : "; likewise ", NameSome(others), ".");
}

std::string LeadOf(const Link& link) {
  if (link.affected.empty()) return "";
  if (link.subject_count == 1) return SentenceOf(link.affected.front());
  return absl::StrCat("One cause for ", link.subject_count, " ", link.subject_kind, "s.");
}

std::vector<std::string> ScriptOf(const std::vector<v1::Command>& commands) {
  std::vector<std::string> lines;
  std::string previous_place;
  for (const v1::Command& command : commands) {
    if (std::string place = PlaceOf(command); place != previous_place) {
      lines.push_back("# " + (place.empty() ? "in the subject's own cluster" : place));
      previous_place = std::move(place);
    }
    lines.push_back(command.line());
  }
  return lines;
}

std::vector<Note> CaveatsOf(const Report& report) {
  std::vector<Note> notes = report.warnings;
  // A run of warnings gives the remedy that it shares once.
  for (size_t i = 0; i + 1 < notes.size(); ++i) {
    if (notes[i].commands.empty() && notes[i].remedy == notes[i + 1].remedy)
      notes[i].remedy.clear();
  }
  notes.insert(notes.end(), report.hints.begin(), report.hints.end());
  return notes;
}

std::vector<Note> EmptinessOf(const Report& report) {
  if (!report.emptiness.has_value() || report.comparison != nullptr) return {};
  std::vector<Note> notes = {{"", "The input has no subject."}};
  if (!report.emptiness->skipped_kinds.empty()) {
    notes.push_back({"Skipped, as no decision reads them",
                     absl::StrJoin(report.emptiness->skipped_kinds, ", ")});
  }
  notes.insert(notes.end(), report.emptiness->reasons.begin(), report.emptiness->reasons.end());
  return notes;
}

std::string NameOf(const Change& change) {
  if (change.presence == Presence::kBoth) return change.name;
  return change.name + (change.presence == Presence::kAdded ? " (added)" : " (gone)");
}

std::vector<Note> NotesOf(const Change& change) {
  std::vector<Note> notes = change.new_findings;
  notes.reserve(notes.size() + change.resolved_findings.size());
  for (const Note& note : change.resolved_findings) {
    notes.push_back({"Resolved: " + note.label, note.text});
  }
  return notes;
}

std::vector<Note> LimitsOf(const Comparison& comparison) {
  std::vector<Note> notes;
  notes.reserve(comparison.caveats.size());
  for (const std::string& caveat : comparison.caveats) notes.push_back({"", caveat});
  return notes;
}

}  // namespace kverdict::report
