// What differs between two answers, in no format yet. All text in it may come from the input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "decisions/descriptor.h"
#include "decisions/summary.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::report {

// One value of an answer. An empty side has no such value.
struct Difference {
  std::string what;  // "Remediation", "Machine w-1", "app memory request, effective".
  std::string before;
  std::string after;
};

enum class Presence : uint8_t { kBoth, kAdded, kRemoved };

// A subject whose answer differs.
struct Change {
  const decisions::Traits* decision = nullptr;
  v1::Subject subject;
  std::string name;  // "MachineHealthCheck shop/workers".
  Presence presence = Presence::kBoth;
  v1::Severity severity = v1::SEVERITY_UNSPECIFIED;  // The worst of `new_findings`.
  std::vector<Difference> differences = {};
  // Those that have become graver too. If the comparison is hypothetical, they have no commands.
  std::vector<decisions::Note> new_findings = {};
  std::vector<decisions::Note> resolved_findings = {};  // Without remedies.
  std::optional<v1::SourceLocation> source = {};
};

// What has changed by one moment, since the step before it or else since `Comparison::before`.
struct Step {
  absl::Time time;
  std::string title;                 // "At once", "After 5m1s", "Changes".
  std::vector<std::string> summary;  // Clauses. Never empty: it may say that nothing changes.
  std::vector<Change> changes;       // The gravest first.
};

struct Side {
  std::string name;  // A path, or "namespace shop".
  absl::Time time;
  std::string time_source;  // In words: "system clock".
};

struct Comparison {
  // Of what-if: nothing in it has happened, and every format must say so first.
  bool hypothetical = false;
  std::vector<std::string> assumptions;  // Sentences: what was supposed. Empty for diff.
  Side before;
  Side after;
  std::vector<Step> steps;           // In order of time. There is at least one.
  std::vector<std::string> caveats;  // Sentences: what the comparison cannot show.
};

}  // namespace kverdict::report
