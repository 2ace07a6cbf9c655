// What the formats that are handed on say alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "report/model.h"

namespace kverdict::report {

struct Fact {
  std::string label;
  std::string text;
};

// What a reader who was not there needs: the cluster, the input, the time and the version.
std::vector<Fact> FactsOf(const Report& report);

// "2 to look at, 1 without an answer".
std::string VerdictOf(const Report& report);

v1::Severity WorstOf(const Section& section);

// The gravest first.
std::vector<const Section*> ProblemsFirst(const Report& report);

// Nothing is wrong with it, and nothing is said of it.
bool IsUnremarkable(const Row& row);

// "error", "warning" or "note". Empty if unspecified.
absl::string_view SeverityWord(v1::Severity severity);

// "dump.yaml:12". Empty if it is not known.
std::string SourceText(const std::optional<v1::SourceLocation>& source);

// "w-1 has waited 3h for its Node; likewise w-2."
std::string SentenceOf(const Affected& affected);

// Who is affected, in one sentence. Empty if the cause itself says so.
std::string LeadOf(const Link& link);

// A line for each command, with a comment wherever the cluster changes.
std::vector<std::string> ScriptOf(const std::vector<v1::Command>& commands);

// The warnings about the input, and then the hints.
std::vector<Note> CaveatsOf(const Report& report);

// Why there is no subject. None if there is one.
std::vector<Note> EmptinessOf(const Report& report);

// "Machine shop/w-1 (added)".
std::string NameOf(const Change& change);

// Its new findings, and then the resolved ones.
std::vector<Note> NotesOf(const Change& change);

// What the comparison cannot show.
std::vector<Note> LimitsOf(const Comparison& comparison);

}  // namespace kverdict::report
