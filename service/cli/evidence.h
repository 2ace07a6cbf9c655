// What `explain` has gathered, from files or from a live cluster.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "kverdict/objects.h"
#include "live/workload_clusters.h"
#include "values/finding.h"

namespace kverdict::cli {

// Objects that are decided together.
struct Snapshot {
  ObjectSet objects;
  bool nodes_complete = false;
};

// The Machines and what goes with them, with the Nodes and Pods of one workload cluster alone.
struct WorkloadSnapshot {
  WorkloadCluster cluster;
  Snapshot snapshot;
};

struct Evidence {
  Snapshot dump;

  // The rest of a live cluster's evidence is kept apart, so that two clusters' objects never mix,
  // and what is listed only to name a cause reaches no workload's sizing.
  std::vector<WorkloadSnapshot> workloads;
  // The like for Machines whose Nodes are in the cluster itself.
  std::optional<Snapshot> own_machines;
  // What was listed of the cluster itself for those causes.
  ObjectSet companions;

  // About files and clusters. Those about objects come from the ObjectSet.
  Findings warnings;
  // When a must-gather ended.
  std::optional<absl::Time> gather_time;
  // Of a live cluster: "namespace shop" or "all namespaces".
  std::string live_scope;
};

}  // namespace kverdict::cli
