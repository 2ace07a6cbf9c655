#pragma once

#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kube/object.h"
#include "kube/reader.h"
#include "kube/remediation/gaps.h"
#include "kube/remediation/health_check.h"
#include "kube/remediation/scope.h"
#include "kverdict/v1/remediation.pb.h"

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
