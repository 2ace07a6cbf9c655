#include "report/text.h"

#include "absl/strings/str_cat.h"
#include "report/comparison/render.h"
#include "report/sizing/text_totals.h"
#include "report/text_notes.h"
#include "report/text_stories.h"
#include "report/text_table.h"
#include "values/time.h"

namespace kverdict::report {
namespace {

std::string Headline(const Report& report, const Terminal& terminal) {
  const Circumstances& run = *report.circumstances;
  const std::string scope = run.live_scope.empty() ? "" : ", in " + run.live_scope;
  return terminal.List(
      0, absl::StrCat("As of ", TimeText(run.time), " (", run.time_source, ")", scope, ":"),
      report.objects_read);
}

std::string FetchSteps(const Report& report, const Terminal& terminal) {
  if (report.fetch_commands.empty() && report.fetch_advice.empty()) return "";
  std::string out = "\n" + terminal.Paragraph(0, "To fetch the missing evidence", Ink::kBold,
                                              "(save it, and add it with -f):");
  out += RenderCommands(report.fetch_commands, 2, terminal);
  for (const std::string& advice : report.fetch_advice) {
    out += terminal.Paragraph(2, "Remedy:", Ink::kBold, advice);
  }
  return out;
}

std::string Warnings(const std::vector<Note>& warnings, const Terminal& terminal) {
  std::string out = warnings.empty() ? "" : "\n";
  for (size_t i = 0; i < warnings.size(); ++i) {
    const Note& warning = warnings[i];
    const bool note = warning.severity == v1::SEVERITY_NOTE;
    out += terminal.Paragraph(0, absl::StrCat(note ? "Note " : "Warning ", warning.rule, ":"),
                              note ? Ink::kFaint : Ink::kYellow, warning.text);
    // Once for a run of warnings that share it.
    if (i + 1 == warnings.size() || warnings[i + 1].remedy != warning.remedy ||
        !warning.commands.empty()) {
      out += RenderRemedy(warning, 2, terminal);
    }
  }
  return out;
}

std::string NoSubject(const Report& report, const Emptiness& emptiness, const Terminal& terminal) {
  std::string out =
      "\n" + terminal.Paragraph(0, "Nothing to decide:", Ink::kRed, "the input has no subject.");
  out += terminal.List(2, "Found:", report.objects_read);
  if (!emptiness.skipped_kinds.empty()) {
    out += terminal.List(2, "Skipped, as no decision reads them:", emptiness.skipped_kinds);
  }
  for (const Note& reason : emptiness.reasons) out += RenderNote(reason, 2, terminal);
  return out;
}

}  // namespace

absl::StatusOr<std::string> RenderText(const Report& report, const Terminal& terminal) {
  if (report.comparison != nullptr) return ComparisonText(report, terminal);
  std::string out = Headline(report, terminal) + RenderStories(report, terminal);
  for (const Section& section : report.sections) {
    absl::StrAppend(&out, "\n",
                    terminal.Paragraph(0, section.title + ":", Ink::kBold, section.tally),
                    RenderTable(section, report.circumstances->verbose, terminal));
  }
  if (report.totals.has_value()) out += RenderTotals(*report.totals, terminal);
  return out + FetchSteps(report, terminal);
}

std::string RenderDiagnostics(const Report& report, const Terminal& terminal) {
  std::string out = Warnings(report.warnings, terminal);
  for (const Note& hint : report.hints) absl::StrAppend(&out, "\n", RenderNote(hint, 0, terminal));
  if (report.emptiness.has_value()) out += NoSubject(report, *report.emptiness, terminal);
  return out;
}

}  // namespace kverdict::report
