#pragma once

#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/remediation/reader/health_check.h"
#include "kverdict/doubt.h"

namespace kverdict::kube::remediation {

// The evidence that a dump lacks for one health check, gathered so that one error can give it all.
struct Gaps {
  using Names = std::vector<absl::string_view>;

  bool cluster = false;
  bool machines = false;  // None, or fewer than its status expects. No error by itself.
  bool masked_selector = false;
  Names masked_machines;
  Names absent_nodes;
  Names ambiguous_nodes;
  Names other_instance_nodes;
  Names masked_nodes;
  bool nodes_complete_would_apply = false;
  const Doubt* doubt_about_nodes = nullptr;

  bool UnclearNodes() const {
    return !ambiguous_nodes.empty() || !other_instance_nodes.empty() || !masked_nodes.empty();
  }
  bool PreventAnswer() const {
    return cluster || masked_selector || !masked_machines.empty() || !absent_nodes.empty() ||
           UnclearNodes();
  }
};

// FAILED_PRECONDITION, whose remedy is the commands that fetch what is missing, one a line.
absl::Status ReportGaps(const Gaps& gaps, const HealthCheck& check);

// Exports the Nodes of the health check's Machines, in whichever cluster they are.
v1::Command FetchNodes(const HealthCheck& check);

}  // namespace kverdict::kube::remediation
