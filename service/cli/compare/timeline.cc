#include "cli/compare/timeline.h"

#include <algorithm>
#include <map>
#include <string>

#include "values/time.h"

namespace kverdict::cli {

std::set<absl::Duration> MomentsOf(const v1::DecideObjectsResponse& real,
                                   const v1::DecideObjectsResponse& supposed) {
  std::map<std::string, const v1::EvaluateRemediationResponse*> checks;
  for (const v1::DecisionResult& result : real.results()) {
    if (!result.has_remediation()) continue;
    checks.emplace(result.subject().SerializeAsString(), &result.remediation());
  }
  std::set<absl::Duration> moments;
  absl::Duration last;
  for (const v1::DecisionResult& result : supposed.results()) {
    if (!result.has_remediation()) continue;
    const auto found = checks.find(result.subject().SerializeAsString());
    const v1::EvaluateRemediationResponse& was =
        found == checks.end() ? v1::EvaluateRemediationResponse::default_instance()
                              : *found->second;
    if (was.SerializeAsString() == result.remediation().SerializeAsString()) continue;
    std::map<absl::string_view, absl::Duration> running;
    for (const v1::RemediationVerdict& machine : was.machines()) {
      if (machine.has_next_check()) running[machine.name()] = ToDuration(machine.next_check());
    }
    for (const v1::RemediationVerdict& machine : result.remediation().machines()) {
      if (!machine.has_next_check()) continue;
      const absl::Duration left = ToDuration(machine.next_check());
      last = std::max(last, left);
      if (running[machine.name()] != left) moments.insert(left);
    }
  }
  moments.insert(last);
  moments.erase(absl::ZeroDuration());
  return moments;
}

}  // namespace kverdict::cli
