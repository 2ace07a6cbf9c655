#include "report/documents/sarif.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "decisions/registry.h"
#include "report/documents/sarif_log.h"
#include "report/documents/wording.h"

namespace kverdict::report {
namespace {

// Standard input and a live cluster have names, but are no files.
std::optional<v1::SourceLocation> FileOf(const std::optional<v1::SourceLocation>& source,
                                         const Circumstances& run) {
  if (!source.has_value() || absl::StartsWith(source->file(), "standard input"))
    return std::nullopt;
  const std::string& file = source->file();
  const bool given = std::ranges::any_of(
      run.paths, [&file](const std::string& path) { return absl::StartsWith(file, path); });
  return given || run.live_scope.empty() ? source : std::nullopt;
}

void AddRow(const Row& row, const Circumstances& run, sarif::Log& log) {
  const v1::DecisionResult& result = *row.result;
  if (result.has_error()) {
    log.complete = false;
    for (const Note& note : row.summary.notes) {
      log.notifications.push_back({note, &result.subject(), FileOf(row.Source(), run)});
    }
    return;
  }
  // The row's own notes are abridged, and lack what the stories tell.
  const decisions::Descriptor& decision = *decisions::Find(result.decision());
  for (Note& note : decision.Summarize(decision.AnswerIn(result), true).notes) {
    if (note.rule.empty() || (!run.verbose && IsQuiet(note))) continue;
    log.results.push_back({std::move(note), &result.subject(), FileOf(row.Source(), run)});
  }
}

std::string Paragraph(const Story& story) {
  std::vector<std::string> sentences;
  for (const Link& link : story.links) {
    for (const Affected& affected : link.affected) sentences.push_back(SentenceOf(affected));
    if (!link.cause.text.empty()) sentences.push_back(link.cause.text);
  }
  return absl::StrJoin(sentences, " ");
}

void AddTotals(const Totals& totals, std::vector<std::string>& summary) {
  absl::string_view scope;
  for (const std::vector<std::string>& line : totals.lines) {
    if (!line.front().empty()) scope = line.front();
    std::string text = absl::StrCat(totals.title, ", ", scope);
    for (size_t i = 1; i < line.size(); ++i) {
      absl::StrAppend(&text, "; ", totals.headings[i], ": ", line[i]);
    }
    summary.push_back(std::move(text));
  }
  for (const Totals::Holds& holds : totals.holds) {
    for (const Note& rule : holds.rules) {
      summary.push_back(absl::StrCat(holds.title, ": ", rule.label, ": ", rule.text));
    }
  }
}

// A resolved finding is no result, as readers that know no baseline would raise it again.
void AddStep(const Step& step, bool hypothetical, const Circumstances& run, sarif::Log& log) {
  log.summary.push_back(absl::StrCat(step.title, ": ", absl::StrJoin(step.summary, "; ")));
  const std::string lead = hypothetical ? absl::StrCat("Hypothetical. ", step.title, ": ") : "";
  for (const Change& change : step.changes) {
    for (const Note& note : change.new_findings) {
      auto& entries = note.rule.empty() ? log.notifications : log.results;
      entries.push_back({note, &change.subject, FileOf(change.source, run), lead});
    }
    for (const Note& note : change.resolved_findings) {
      log.summary.push_back(absl::StrCat(lead, "Resolved for ", change.name, ": ", note.label));
    }
  }
}

void AddNotifications(const std::vector<Note>& notes, sarif::Log& log) {
  log.notifications.reserve(log.notifications.size() + notes.size());
  for (const Note& note : notes) log.notifications.push_back({note});
}

}  // namespace

absl::StatusOr<std::string> RenderSarif(const Report& report, const Terminal& /*terminal*/) {
  sarif::Log log;
  log.complete = EmptinessOf(report).empty();
  log.verdict = VerdictOf(report);
  log.facts = FactsOf(report);
  for (const Section& section : report.sections) {
    for (const Row& row : section.rows) AddRow(row, *report.circumstances, log);
  }
  if (const Comparison* comparison = report.comparison; comparison != nullptr) {
    for (const Step& step : comparison->steps) {
      AddStep(step, comparison->hypothetical, *report.circumstances, log);
    }
    AddNotifications(LimitsOf(*comparison), log);
  }
  std::ranges::stable_sort(log.results, std::greater<>(),
                           [](const sarif::Entry& entry) { return entry.note.severity; });
  AddNotifications(report.warnings, log);
  AddNotifications(report.hints, log);
  AddNotifications(EmptinessOf(report), log);
  if (!report.fetch_commands.empty() || !report.fetch_advice.empty()) {
    log.notifications.push_back({{.label = "",
                                  .text = "Fetch the missing evidence, and add it with -f.",
                                  .remedy = absl::StrJoin(report.fetch_advice, " "),
                                  .commands = report.fetch_commands}});
  }
  log.summary.reserve(report.stories.size());
  for (const Story& story : report.stories) log.summary.push_back(Paragraph(story));
  if (report.totals.has_value()) AddTotals(*report.totals, log.summary);
  return sarif::Write(log);
}

}  // namespace kverdict::report
