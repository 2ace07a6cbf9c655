#include "report/text_stories.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "report/text_notes.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

constexpr size_t kIndent = 2;

std::string WithRule(const Note& note) {
  return note.rule.empty() ? note.text : absl::StrCat(note.text, " [", note.rule, "]");
}

std::string Sentence(const Affected& affected) {
  const std::vector<absl::string_view> others(affected.names.begin() + 1, affected.names.end());
  return absl::StrCat(affected.names.front(), " ", affected.state,
                      others.empty() ? "" : "; likewise ", NameSome(others), ".");
}

std::string RenderLink(const Link& link, Ink ink, const Terminal& terminal) {
  if (link.affected.empty()) {
    const std::pair<std::string, std::string> name_and_rest =
        absl::StrSplit(WithRule(link.cause), absl::MaxSplits(' ', 1));
    return terminal.Paragraph(0, name_and_rest.first, ink, name_and_rest.second);
  }
  std::string out;
  if (link.subject_count == 1) {
    const Affected& only = link.affected.front();
    out = terminal.Paragraph(
        0, only.names.front(), ink,
        absl::StrCat(only.state, link.cause.text.empty() ? "." : ": ", WithRule(link.cause)));
  } else {
    out = terminal.Paragraph(
        0, absl::StrCat("One cause for ", link.subject_count, " ", link.subject_kind, "s:"), ink,
        WithRule(link.cause));
    for (const Affected& affected : link.affected) {
      out += terminal.Paragraph(kIndent, Sentence(affected));
    }
  }
  for (const Note& note : link.context) {
    const std::string lead_in = link.subject_count == 1 ? "-" : absl::StrCat("- ", note.label, ":");
    out += terminal.Paragraph(kIndent, lead_in, Ink::kFaint, WithRule(note));
  }
  return out;
}

}  // namespace

std::string RenderStories(const Report& report, const Terminal& terminal) {
  std::string out;
  for (const Story& story : report.stories) {
    out += '\n';
    const Ink ink = story.severity == v1::SEVERITY_ERROR ? Ink::kRed : Ink::kYellow;
    for (const Link& link : story.links) out += RenderLink(link, ink, terminal);
    for (const Note& step : story.steps) {
      out += terminal.Paragraph(kIndent, step.label + ":", Ink::kBold, step.remedy);
      out += RenderCommands(step.commands, 2 * kIndent, terminal);
    }
  }
  if (report.untold_stories == 0) return out;
  const auto untold = static_cast<long long>(report.untold_stories);
  return absl::StrCat(out, "\n",
                      terminal.Paragraph(0, absl::StrCat("The tables have ",
                                                         Counted(untold, "further cause"), ".")));
}

}  // namespace kverdict::report
