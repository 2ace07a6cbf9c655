// An answer in brief, for people: a row of a table with notes under it, in no format yet.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "google/protobuf/duration.pb.h"
#include "values/finding.h"

namespace kverdict::decisions {

enum class Tone : uint8_t { kPlain, kGood, kDoubtful, kBad };

struct Cell {
  std::string text;  // Empty: nothing is known.
  Tone tone = Tone::kPlain;
};

// A finding, or any other remark on a subject.
struct Note {
  std::string label;  // What it starts with. A finding's is its rule.
  std::string text;
  absl::string_view rule = {};                       // Empty if no rule is behind it.
  v1::Severity severity = v1::SEVERITY_UNSPECIFIED;  // Likewise.
  std::string remedy = {};                           // Without its commands.
  std::vector<v1::Command> commands = {};
  std::vector<v1::ObjectReference> related_objects = {};
};

// It points into the answer.
struct Summary {
  // The cells after the subject's name. Most rows have one line. A line may end early.
  std::vector<std::vector<Cell>> lines;
  std::vector<Note> notes;
};

// For a Finding or a Restriction.
template <typename Entry>
Note NoteOf(const Entry& entry) {
  Note note = {.label = entry.rule(),
               .text = entry.message(),
               .rule = entry.rule(),
               .severity = entry.severity(),
               .remedy = std::string(WithoutCommands(entry.remedy(), entry.commands())),
               .commands = {entry.commands().begin(), entry.commands().end()}};
  if constexpr (requires { entry.related_objects(); }) {
    note.related_objects.assign(entry.related_objects().begin(), entry.related_objects().end());
  }
  return note;
}

template <typename Entries>
void AddNotes(const Entries& entries, Summary& summary) {
  for (const auto& entry : entries) summary.notes.push_back(NoteOf(entry));
}

// Good, unless one of the summary's notes is a warning or worse.
Tone ToneOf(const Summary& summary);

// "HIBERNATION_STATE_WAKING_UP" less its prefix is "waking up". Empty for the unspecified value.
std::string EnumWords(absl::string_view value, absl::string_view prefix);

// As kubectl prints an age: 90s, 25m, 5h, 12d.
std::string ShortDuration(const google::protobuf::Duration& duration);

// A rule's id less its family.
Cell WhyCell(const std::string& rule);

}  // namespace kverdict::decisions
