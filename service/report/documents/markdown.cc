#include "report/documents/markdown.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "report/documents/markdown_text.h"
#include "report/documents/wording.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

using markdown::Code;
using markdown::Prose;
using markdown::Script;
using markdown::TableHead;
using markdown::TableLine;

// A comment has a size limit, which a fleet's healthy Machines would use up.
constexpr size_t kUnremarkableListed = 20;
constexpr size_t kChangesInComment = 20;

std::string Bold(absl::string_view text) {
  const std::string prose = Prose(text);
  return prose.empty() ? "" : absl::StrCat("**", prose, "**");
}

std::string Joined(absl::string_view first, absl::string_view second) {
  return absl::StrCat(first, first.empty() || second.empty() ? "" : " ", second);
}

std::string ProseWithRule(const Note& note) {
  return Joined(Prose(note.text), note.rule.empty() ? "" : absl::StrCat("(", Code(note.rule), ")"));
}

std::string NoteItem(const Note& note) {
  std::string lead;
  if (note.severity >= v1::SEVERITY_WARNING) {
    lead = Bold(note.severity == v1::SEVERITY_ERROR ? "Error" : "Warning");
  }
  if (!note.label.empty()) {
    lead = Joined(lead, (note.label == note.rule ? Code(note.label) : Prose(note.label)) + ":");
  }
  std::string out = absl::StrCat("- ", Joined(lead, Prose(note.text)), "\n");
  if (!note.remedy.empty()) absl::StrAppend(&out, "  - Remedy: ", Prose(note.remedy), "\n");
  return out + Script(ScriptOf(note.commands), note.remedy.empty() ? "  " : "    ");
}

std::string RenderNotes(absl::string_view title, const std::vector<Note>& notes) {
  if (notes.empty()) return "";
  std::string out = absl::StrCat("\n## ", Prose(title), "\n\n");
  for (const Note& note : notes) out += NoteItem(note);
  return out;
}

std::string RenderFacts(absl::string_view title, const std::vector<Fact>& facts) {
  std::string out = absl::StrCat("# ", Prose(title), "\n\n");
  for (const Fact& fact : facts) {
    absl::StrAppend(&out, "- ", Bold(fact.label + ":"), " ", Prose(fact.text), "\n");
  }
  return out;
}

std::string RenderLink(const Link& link) {
  std::string out = absl::StrCat("\n", Joined(Bold(LeadOf(link)), ProseWithRule(link.cause)), "\n");
  std::string details;
  for (const Affected& affected : link.affected) {
    if (link.subject_count > 1) absl::StrAppend(&details, "- ", Prose(SentenceOf(affected)), "\n");
  }
  for (const Note& note : link.context) {
    const std::string whose = link.subject_count == 1 ? "" : Code(note.label) + ":";
    absl::StrAppend(&details, "- ", Joined(whose, ProseWithRule(note)), "\n");
  }
  return absl::StrCat(out, details.empty() ? "" : "\n", details);
}

std::string RenderStories(const Report& report) {
  std::string out = report.stories.empty() ? "" : "\n## What is wrong\n";
  for (const Story& story : report.stories) {
    if (&story != &report.stories.front()) out += "\n---\n";
    for (const Link& link : story.links) out += RenderLink(link);
    for (const Note& step : story.steps) {
      absl::StrAppend(&out, "\n", Joined(Bold(step.label + ":"), Prose(step.remedy)), "\n",
                      step.commands.empty() ? "" : "\n", Script(ScriptOf(step.commands), ""));
    }
  }
  if (report.untold_stories == 0) return out;
  const auto untold = static_cast<long long>(report.untold_stories);
  return absl::StrCat(out, "\nThe tables have ", Counted(untold, "further cause"), ".\n");
}

std::string NameCell(const Row& row) { return row.name.empty() ? "(no name)" : Code(row.name); }

std::string RenderLines(const Row& row, size_t columns) {
  std::string out;
  for (const std::vector<Cell>& line : row.summary.lines) {
    std::vector<std::string> cells = {out.empty() ? NameCell(row) : ""};
    cells.reserve(columns);
    for (const Cell& cell : line) {
      cells.push_back(cell.tone == decisions::Tone::kBad ? Bold(cell.text) : Prose(cell.text));
    }
    cells.resize(columns);
    out += TableLine(cells);
  }
  return out;
}

std::string RenderSection(const Section& section, bool verbose) {
  std::vector<std::string> headings(section.decision->headings.begin(),
                                    section.decision->headings.end());
  headings.insert(headings.begin(), "Name");
  std::string table = TableHead(headings);
  std::string notes;
  size_t unremarkable = 0;
  for (const Row& row : section.rows) {
    if (!verbose && IsUnremarkable(row) && ++unremarkable > kUnremarkableListed) continue;
    table += RenderLines(row, headings.size());
    if (row.summary.notes.empty()) continue;
    absl::StrAppend(&notes, "\n### ", NameCell(row), "\n\n");
    if (const auto source = row.Source(); source.has_value()) {
      absl::StrAppend(&notes, "Source: ", Code(SourceText(source)), "\n\n");
    }
    for (const Note& note : row.summary.notes) notes += NoteItem(note);
  }
  if (unremarkable > kUnremarkableListed) {
    absl::StrAppend(&table, "\nAnd ", unremarkable - kUnremarkableListed,
                    " more, all fine; `-v` lists them.\n");
  }
  return absl::StrCat("\n## ", Prose(absl::StrCat(section.title, ": ", section.tally)), "\n\n",
                      table, notes);
}

std::string RenderTotals(const Totals& totals) {
  std::string out;
  if (!totals.lines.empty()) {
    absl::StrAppend(&out, "\n## ", Prose(absl::StrCat(totals.title, ": ", totals.tally)), "\n\n",
                    TableHead(totals.headings));
  }
  for (std::vector<std::string> cells : totals.lines) {
    for (std::string& cell : cells) cell = Prose(cell);
    out += TableLine(cells);
  }
  for (const Totals::Holds& holds : totals.holds) out += RenderNotes(holds.title, holds.rules);
  return out;
}

std::string RenderFetchSteps(const Report& report) {
  if (report.fetch_commands.empty() && report.fetch_advice.empty()) return "";
  std::string out = "\n## To fetch the missing evidence\n\nSave it, and add it with `-f`.\n";
  absl::StrAppend(&out, report.fetch_commands.empty() ? "" : "\n",
                  Script(ScriptOf(report.fetch_commands), ""));
  for (const std::string& advice : report.fetch_advice) {
    absl::StrAppend(&out, "\n", Prose(advice), "\n");
  }
  return out;
}

std::string RenderChange(const Change& change) {
  std::string out = absl::StrCat("\n### ", Code(NameOf(change)), "\n");
  if (change.source.has_value()) {
    absl::StrAppend(&out, "\nSource: ", Code(SourceText(change.source)), "\n");
  }
  if (!change.differences.empty())
    absl::StrAppend(&out, "\n", TableHead({"What", "Before", "After"}));
  for (const Difference& difference : change.differences) {
    out += TableLine({Prose(difference.what), Prose(difference.before), Prose(difference.after)});
  }
  const std::vector<Note> notes = NotesOf(change);
  if (!notes.empty()) out += "\n";
  for (const Note& note : notes) out += NoteItem(note);
  return out;
}

std::string RenderComparison(const Report& report, const Comparison& comparison) {
  std::string out;
  for (const Step& step : comparison.steps) {
    absl::StrAppend(&out, "\n## ", Prose(step.title), "\n\n");
    for (const std::string& clause : step.summary) absl::StrAppend(&out, "- ", Prose(clause), "\n");
  }
  absl::StrAppend(&out, RenderNotes("What this cannot show", LimitsOf(comparison)),
                  RenderNotes("About the input", CaveatsOf(report)));
  for (const Step& step : comparison.steps) {
    if (step.changes.empty()) continue;
    absl::StrAppend(&out, "\n## ", Prose(step.title), ", in detail\n");
    const size_t count = step.changes.size();
    const size_t listed =
        report.circumstances->verbose ? count : std::min(count, kChangesInComment);
    for (size_t i = 0; i < listed; ++i) out += RenderChange(step.changes[i]);
    if (listed < count)
      absl::StrAppend(&out, "\nAnd ", count - listed, " more; `-v` lists them.\n");
  }
  return out;
}

}  // namespace

absl::StatusOr<std::string> RenderMarkdown(const Report& report, const Terminal& /*terminal*/) {
  std::string out = RenderFacts("kverdict: " + VerdictOf(report), FactsOf(report));
  if (report.comparison != nullptr) return out + RenderComparison(report, *report.comparison);
  absl::StrAppend(&out, RenderNotes("Why", EmptinessOf(report)), RenderStories(report),
                  RenderNotes("About the input", CaveatsOf(report)), RenderFetchSteps(report));
  for (const Section* section : ProblemsFirst(report)) {
    out += RenderSection(*section, report.circumstances->verbose);
  }
  if (report.totals.has_value()) out += RenderTotals(*report.totals);
  return out;
}

}  // namespace kverdict::report
