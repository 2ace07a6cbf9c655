#include "report/comparison/compare.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "report/comparison/synopsis.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

using decisions::Note;

bool SameValues(const std::vector<NamedValue>& a, const std::vector<NamedValue>& b) {
  return std::ranges::equal(a, b, [](const NamedValue& x, const NamedValue& y) {
    return x.name == y.name && x.value == y.value;
  });
}

std::vector<Difference> DifferencesOf(const Digest& before, const Digest& after) {
  const bool failed = after.result->has_error();
  if (before.result->has_error() != failed) {
    return {{"Answer", failed ? "given" : "none", failed ? "none" : "given"}};
  }
  std::vector<Difference> differences;
  if (SameValues(before.values, after.values)) return differences;
  absl::flat_hash_map<absl::string_view, absl::string_view> earlier;
  for (const NamedValue& each : before.values) earlier.emplace(each.name, each.value);
  for (const NamedValue& each : after.values) {
    const auto found = earlier.extract(each.name);
    const absl::string_view was = found.empty() ? "" : found.mapped();
    if (was != each.value) differences.push_back({each.name, std::string(was), each.value});
  }
  for (const NamedValue& each : before.values) {
    if (earlier.contains(each.name)) differences.push_back({each.name, each.value, ""});
  }
  return differences;
}

// For each later finding the earlier one that it continues, or null. Among several with one key,
// those whose text is the same go together first.
std::vector<const KeyedFinding*> Predecessors(absl::Span<const KeyedFinding> before,
                                              absl::Span<const KeyedFinding> after) {
  std::vector<const KeyedFinding*> predecessors(after.size());
  std::vector<bool> taken(before.size());
  for (const bool by_text : {true, false}) {
    using Key = std::pair<absl::string_view, absl::string_view>;
    const auto key_of = [by_text](const KeyedFinding& finding) {
      return Key(finding.key, by_text ? absl::string_view(finding.note.text) : "");
    };
    absl::flat_hash_map<Key, std::vector<size_t>> waiting;
    for (size_t i = before.size(); i-- > 0;) {
      if (!taken[i]) waiting[key_of(before[i])].push_back(i);
    }
    for (size_t i = 0; i < after.size(); ++i) {
      const auto found = waiting.find(key_of(after[i]));
      if (predecessors[i] != nullptr || found == waiting.end() || found->second.empty()) continue;
      predecessors[i] = &before[found->second.back()];
      taken[found->second.back()] = true;
      found->second.pop_back();
    }
  }
  return predecessors;
}

Note WithoutAdvice(Note note) {
  note.remedy.clear();
  note.commands.clear();
  return note;
}

void CompareFindings(absl::Span<const KeyedFinding> before, const Digest& after, bool hypothetical,
                     Change& change) {
  // A health check's status tells of what has happened, so it differs from any supposition.
  const auto counts = [hypothetical](const Note& note) {
    return !hypothetical || note.rule != "remediation.status-differs";
  };
  const std::vector<const KeyedFinding*> predecessors = Predecessors(before, after.findings);
  std::vector<bool> continued(before.size());
  for (size_t i = 0; i < predecessors.size(); ++i) {
    const Note& note = after.findings[i].note;
    const KeyedFinding* earlier = predecessors[i];
    if (earlier != nullptr) continued[static_cast<size_t>(earlier - before.data())] = true;
    if (!counts(note) || (earlier != nullptr && earlier->note.severity >= note.severity)) continue;
    change.new_findings.push_back(hypothetical ? WithoutAdvice(note) : note);
    change.severity = std::max(change.severity, note.severity);
  }
  // Without an answer nothing shows that a finding has gone.
  if (after.result->has_error()) return;
  for (size_t i = 0; i < before.size(); ++i) {
    if (continued[i] || !counts(before[i].note)) continue;
    change.resolved_findings.push_back(WithoutAdvice(before[i].note));
  }
}

void Name(const Digest& digest, Change& change) {
  const v1::Subject& subject = digest.result->subject();
  change.decision = digest.decision;
  change.subject = subject;
  change.name = absl::StrCat(subject.kind(), " ", subject.namespace_(),
                             subject.namespace_().empty() ? "" : "/", subject.name());
}

// A gate decides about many Machines, so health checks come before all others.
std::pair<bool, int> Rank(const Change& change) {
  return {change.decision->decision != v1::DECISION_REMEDIATION, -change.severity};
}

}  // namespace

Step Compare(absl::Span<const Digest> before, absl::Span<const Digest> after,
             const ObjectSet& sources, bool hypothetical) {
  absl::flat_hash_map<absl::string_view, const Digest*> unmatched;
  unmatched.reserve(before.size());
  for (const Digest& digest : before) unmatched.emplace(digest.key, &digest);

  Step step;
  Synopsis synopsis(hypothetical);
  for (const Digest& later : after) {
    const auto found = unmatched.extract(later.key);
    const Digest* earlier = found.empty() ? nullptr : found.mapped();
    Change change;
    if (earlier == nullptr) {
      change.presence = Presence::kAdded;
      change.differences = DifferencesOf({"", later.decision, later.result}, later);
      CompareFindings({}, later, hypothetical, change);
    } else {
      change.differences = DifferencesOf(*earlier, later);
      CompareFindings(earlier->findings, later, hypothetical, change);
      if (change.differences.empty() && change.new_findings.empty() &&
          change.resolved_findings.empty()) {
        continue;
      }
    }
    Name(later, change);
    change.source = sources.SourceOf(change.subject);
    synopsis.Add(change, earlier == nullptr ? nullptr : earlier->result, later.result);
    step.changes.push_back(std::move(change));
  }
  for (const Digest& earlier : before) {
    if (!unmatched.contains(earlier.key)) continue;
    Change& change = step.changes.emplace_back();
    change.presence = Presence::kRemoved;
    Name(earlier, change);
    synopsis.Add(change, earlier.result, nullptr);
  }
  std::ranges::stable_sort(step.changes, {}, Rank);
  step.summary = synopsis.Clauses();
  return step;
}

void AddCaveatOnUnanswered(const v1::DecideObjectsResponse& last, Comparison& comparison) {
  std::vector<std::string> names;
  for (const v1::DecisionResult& result : last.results()) {
    if (!result.has_error()) continue;
    names.push_back(absl::StrCat(result.subject().kind(), "/", result.subject().name()));
  }
  if (names.empty()) return;
  comparison.caveats.push_back(
      absl::StrCat("There is no answer for ",
                   NameSome(std::vector<absl::string_view>(names.begin(), names.end())),
                   ", so more may differ than is shown. kverdict explain says why."));
}

}  // namespace kverdict::report
