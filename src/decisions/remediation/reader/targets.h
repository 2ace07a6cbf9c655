#pragma once

#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/remediation/reader/gaps.h"
#include "decisions/remediation/reader/health_check.h"
#include "decisions/remediation/reader/scope.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/object.h"
#include "objects/reader.h"

namespace kverdict::kube::remediation {

// What reading a health check's machines shows, beyond the typed facts.
struct Targets {
  std::vector<const Object*> machines;  // Without the skipped ones.
  std::vector<absl::string_view> deleted_nodes;
  bool has_startup_timer = false;
};

// Adds the machines that `check` selects, with their Nodes and external requests, to `request`,
// which has its policy and cluster already. Evidence that is missing goes to `gaps`, and `request`
// must then not be decided.
absl::StatusOr<Targets> ReadTargets(const Dump& dump, Scope& scope, const HealthCheck& check,
                                    v1::EvaluateRemediationRequest& request, Gaps& gaps);

}  // namespace kverdict::kube::remediation
