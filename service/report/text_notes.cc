#include "report/text_notes.h"

#include "absl/strings/str_cat.h"

namespace kverdict::report {
namespace {

constexpr size_t kStep = 2;

Ink InkOf(v1::Severity severity) {
  if (severity == v1::SEVERITY_ERROR) return Ink::kRed;
  if (severity == v1::SEVERITY_WARNING) return Ink::kYellow;
  return severity == v1::SEVERITY_NOTE ? Ink::kFaint : Ink::kBold;
}

}  // namespace

std::string RenderNote(const Note& note, size_t indent, const Terminal& terminal) {
  const std::string label = note.label.empty() ? "" : note.label + ":";
  return terminal.Paragraph(indent, label, InkOf(note.severity), note.text) +
         RenderRemedy(note, indent + kStep, terminal);
}

std::string RenderRemedy(const Note& note, size_t indent, const Terminal& terminal) {
  if (note.remedy.empty()) return "";
  return terminal.Paragraph(indent, "Remedy:", Ink::kBold, note.remedy) +
         RenderCommands(note.commands, indent + kStep, terminal);
}

std::string RenderCommands(absl::Span<const v1::Command> commands, size_t indent,
                           const Terminal& terminal) {
  std::string out;
  std::string previous_place;
  for (const v1::Command& command : commands) {
    if (std::string place = PlaceOf(command); place != previous_place) {
      const std::string comment = "# " + (place.empty() ? "in the subject's own cluster" : place);
      absl::StrAppend(&out, std::string(indent, ' '), terminal.Paint(comment, Ink::kFaint), "\n");
      previous_place = std::move(place);
    }
    out += terminal.Command(indent, command.line());
  }
  return out;
}

}  // namespace kverdict::report
