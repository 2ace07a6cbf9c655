#include "report/html/html.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_join.h"
#include "report/documents/wording.h"
#include "report/html/figures.h"
#include "report/html/tree.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

using html::Element;

void AddScript(const std::vector<v1::Command>& commands, Element parent) {
  if (commands.empty()) return;
  const Element script = parent.Add("commands");
  for (const std::string& line : ScriptOf(commands)) script.Add("line", line);
}

void AddNote(const Note& note, Element parent) {
  const Element element = parent.Add("note").Set("severity", SeverityWord(note.severity));
  element.Set(note.label == note.rule ? "rule" : "label", note.label);
  element.Set("text", note.text).Set("remedy", note.remedy);
  AddScript(note.commands, element);
}

void AddNotes(absl::string_view title, const std::vector<Note>& notes, Element page) {
  if (notes.empty()) return;
  const Element element = page.Add("notes").Set("title", title);
  for (const Note& note : notes) AddNote(note, element);
}

void AddLink(const Link& link, Element story) {
  const Element element = story.Add("link").Set("lead", LeadOf(link));
  element.Set("text", link.cause.text).Set("rule", link.cause.rule);
  for (const Affected& affected : link.affected) {
    if (link.subject_count > 1) element.Add("detail").Set("text", SentenceOf(affected));
  }
  for (const Note& note : link.context) {
    element.Add("detail")
        .Set("label", link.subject_count > 1 ? note.label : "")
        .Set("text", note.text)
        .Set("rule", note.rule);
  }
}

void AddStories(const Report& report, Element page) {
  if (report.stories.empty()) return;
  const Element stories = page.Add("stories").Set("title", "What is wrong");
  for (const Story& story : report.stories) {
    const Element element = stories.Add("story").Set("severity", SeverityWord(story.severity));
    for (const Link& link : story.links) AddLink(link, element);
    for (const Note& step : story.steps) {
      AddScript(step.commands,
                element.Add("action").Set("label", step.label).Set("text", step.remedy));
    }
  }
  if (report.untold_stories == 0) return;
  stories.Set("untold", Counted(static_cast<long long>(report.untold_stories), "further cause"));
}

void AddRow(const Row& row, size_t columns, Element table) {
  constexpr std::array kTones = {"", "good", "doubtful", "bad"};
  const Element subject = table.Add("subject").Set("severity", SeverityWord(row.severity));
  subject.Set("name", row.name.empty() ? "(no name)" : row.name);
  if (!IsUnremarkable(row)) subject.Set("source", SourceText(row.Source()));
  for (std::vector<Cell> cells : row.summary.lines) {
    const Element line = subject.Add("line");
    cells.resize(columns);
    for (const Cell& cell : cells) {
      line.Add("cell", cell.text).Set("tone", kTones.at(static_cast<size_t>(cell.tone)));
    }
  }
  html::AddFigures(row, subject);
  for (const Note& note : row.summary.notes) AddNote(note, subject);
}

void AddSection(const Section& section, Element page) {
  const Element table = page.Add("table").Set("title", section.title).Set("tally", section.tally);
  table.Set("severity", SeverityWord(WorstOf(section)));
  const Element head = table.Add("head");
  head.Add("heading", "Name");
  for (const absl::string_view heading : section.decision->headings) head.Add("heading", heading);
  for (const Row& row : section.rows) AddRow(row, section.decision->headings.size(), table);
}

void AddTotals(const Totals& totals, Element page) {
  if (!totals.lines.empty()) {
    const Element table = page.Add("table").Set("title", totals.title).Set("tally", totals.tally);
    const Element head = table.Add("head");
    for (const std::string& heading : totals.headings) head.Add("heading", heading);
    Element scope = table;
    for (const std::vector<std::string>& cells : totals.lines) {
      if (!cells.front().empty() || &cells == &totals.lines.front()) {
        scope = table.Add("subject").Set("name", cells.front());
      }
      const Element line = scope.Add("line");
      for (size_t i = 1; i < cells.size(); ++i) line.Add("cell", cells[i]);
    }
  }
  for (const Totals::Holds& holds : totals.holds) AddNotes(holds.title, holds.rules, page);
}

void AddFetchSteps(const Report& report, Element page) {
  if (report.fetch_commands.empty() && report.fetch_advice.empty()) return;
  AddNotes("To fetch the missing evidence",
           {{.label = "",
             .text = "Save it, and add it with -f.",
             .remedy = absl::StrJoin(report.fetch_advice, " "),
             .commands = report.fetch_commands}},
           page);
}

void AddChange(const Change& change, Element table) {
  const Element subject = table.Add("subject").Set("severity", SeverityWord(change.severity));
  subject.Set("name", NameOf(change)).Set("source", SourceText(change.source));
  const std::vector<Difference> blank(1);
  for (const Difference& difference : change.differences.empty() ? blank : change.differences) {
    const Element line = subject.Add("line");
    line.Add("cell", difference.what);
    line.Add("cell", difference.before);
    line.Add("cell", difference.after);
  }
  for (const Note& note : NotesOf(change)) AddNote(note, subject);
}

void AddComparison(const Report& report, const Comparison& comparison, Element page) {
  const Element timeline =
      page.Add("stories")
          .Set("title", comparison.hypothetical ? "What would happen" : "In brief")
          .Add("story");
  v1::Severity worst = v1::SEVERITY_UNSPECIFIED;
  for (const Step& step : comparison.steps) {
    const Element link = timeline.Add("link").Set("lead", step.title);
    for (const std::string& clause : step.summary) link.Add("detail").Set("text", clause);
    if (!step.changes.empty()) worst = std::max(worst, step.changes.front().severity);
  }
  timeline.Set("severity", SeverityWord(worst));
  AddNotes("What this cannot show", LimitsOf(comparison), page);
  AddNotes("About the input", CaveatsOf(report), page);
  for (const Step& step : comparison.steps) {
    if (step.changes.empty()) continue;
    const Element table = page.Add("table").Set("title", step.title);
    table.Set("tally", Counted(std::ssize(step.changes), "subject"));
    table.Set("severity", SeverityWord(step.changes.front().severity));
    const Element head = table.Add("head");
    for (const char* heading : {"Name", "What", "Before", "After"}) head.Add("heading", heading);
    for (const Change& change : step.changes) AddChange(change, table);
  }
}

void AddFacts(absl::string_view title, const std::vector<Fact>& facts, Element page) {
  page.Set("title", title);
  for (const Fact& fact : facts) page.Add("fact", fact.text).Set("label", fact.label);
}

}  // namespace

absl::StatusOr<std::string> RenderHtml(const Report& report, const Terminal& /*terminal*/) {
  const html::Tree tree;
  AddFacts(VerdictOf(report), FactsOf(report), tree.root());
  const Element body = tree.root().Add("body");
  if (report.comparison != nullptr) {
    AddComparison(report, *report.comparison, body);
    return tree.ToPage();
  }
  AddNotes("Why", EmptinessOf(report), body);
  AddStories(report, body);
  AddNotes("About the input", CaveatsOf(report), body);
  AddFetchSteps(report, body);
  for (const Section* section : ProblemsFirst(report)) AddSection(*section, body);
  if (report.totals.has_value()) AddTotals(*report.totals, body);
  return tree.ToPage();
}

}  // namespace kverdict::report
