// What the command line knows about each decision.
#pragma once

#include <algorithm>
#include <array>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "kverdict/objects.h"

namespace kverdict::cli {

struct DecisionInfo {
  v1::Decision decision;
  absl::string_view name;      // For --decision.
  absl::string_view title;     // Of its table.
  absl::string_view subjects;  // What it needs, in words.
};

inline constexpr std::array<DecisionInfo, 4> kDecisions = {{
    {v1::DECISION_REMEDIATION, "remediation", "Health checks",
     "a MachineHealthCheck, with its Machines, Nodes and (in Cluster API) Cluster"},
    {v1::DECISION_MACHINE_PHASE, "machine-phase", "Machines",
     "a Machine of machine.openshift.io or cluster.x-k8s.io"},
    {v1::DECISION_MCM_REPLICAS, "mcm-replicas", "Shoots",
     "a Shoot, or a Cluster of extensions.gardener.cloud that holds one"},
    {v1::DECISION_RESTRICTIONS, "restrictions", "Workloads",
     "a workload with its Recommendation, or with a VerticalPodAutoscaler that recommends values"},
}};

inline bool IsWanted(v1::Decision decision, const v1::DecideObjectsRequest& filters) {
  const auto& wanted = filters.decisions();
  return wanted.empty() || std::find(wanted.begin(), wanted.end(), decision) != wanted.end();
}

inline bool IsOfClusterApi(const v1::Subject& subject) {
  return absl::StartsWith(subject.api_version(), "cluster.x-k8s.io/");
}

inline bool LacksEvidence(const v1::Error& error) {
  return error.code() == static_cast<int>(absl::StatusCode::kFailedPrecondition);
}

// Whether `decision` has nothing to decide without some object of such a kind.
inline bool BringsSubjects(v1::Decision decision, const ObjectKind& kind) {
  switch (decision) {
    case v1::DECISION_REMEDIATION:
      return kind.kind == "MachineHealthCheck";
    case v1::DECISION_MACHINE_PHASE:
      return kind.kind == "Machine" && kind.group != "machine.sapcloud.io";
    case v1::DECISION_MCM_REPLICAS:
      return kind.kind == "Shoot" || kind.group == "extensions.gardener.cloud";
    default:
      return kind.kind == "Recommendation" || kind.kind == "VerticalPodAutoscaler";
  }
}

}  // namespace kverdict::cli
