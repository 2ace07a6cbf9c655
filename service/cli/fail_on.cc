#include "cli/fail_on.h"

#include "absl/container/flat_hash_set.h"
#include "cli/names.h"

namespace kverdict::cli {

absl::Status FailOn::Add(const std::string& pattern) {
  const absl::StatusOr<std::vector<const Rule*>> rules = MatchRules(pattern);
  if (!rules.ok()) return rules.status();
  for (const Rule* rule : *rules) ids_.insert(rule->id);
  return absl::OkStatus();
}

std::vector<absl::string_view> FailOn::Fired(const v1::DecideObjectsResponse& response) const {
  if (ids_.empty()) return {};
  absl::flat_hash_set<absl::string_view> seen;
  const auto note = [&seen](const auto& entries) {
    for (const auto& entry : entries) seen.insert(entry.rule());
  };
  note(response.warnings());
  for (const v1::DecisionResult& result : response.results()) {
    seen.insert(result.remediation().decided_by());  // The one that may not be a finding too.
    note(result.remediation().findings());
    note(result.remediation().machines());
    note(result.mcm_replicas().findings());
    note(result.machine_phase().findings());
    note(result.restrictions().restrictions());
  }
  std::vector<absl::string_view> fired;
  for (const absl::string_view id : ids_) {
    if (seen.contains(id)) fired.push_back(id);
  }
  return fired;
}

}  // namespace kverdict::cli
