// Names that users type: of decisions, RPCs and rules.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/service.pb.h"
#include "values/rule.h"

namespace kverdict::cli {

// Equal but for case, hyphens and underscores: `mcm-replicas`, `mcm_replicas`, `mcmReplicas`.
bool SameName(absl::string_view a, absl::string_view b);

// "remediation, machine-phase, ...": what --decision takes.
std::string DecisionNames();

absl::StatusOr<v1::Decision> ParseDecision(absl::string_view name);

// The rules whose ids match a shell pattern such as `mcm.*`. None is an error: it is a misspelling,
// and a check that could never fail.
absl::StatusOr<std::vector<const Rule*>> MatchRules(const std::string& pattern);

}  // namespace kverdict::cli
