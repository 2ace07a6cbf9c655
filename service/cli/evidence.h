// What `explain` has gathered, from files or from a live cluster.
#pragma once

#include <optional>
#include <string>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "kverdict/objects.h"
#include "values/finding.h"

namespace kverdict::cli {

// No object that is read now can record a later time. Clocks differ a little.
inline absl::Time LatestPossibleTime() { return absl::Now() + absl::Minutes(5); }

struct Dump {
  ObjectSet objects;
  bool nodes_complete = false;
};

struct Evidence {
  Dump dump;
  // The same objects, but with a workload cluster's Nodes in place of the cluster's own. If it is
  // there, the answers for Cluster API's subjects come from it. Two clusters' Nodes never mix.
  std::optional<Dump> workload_dump;

  // About files and clusters. Those about objects come from the ObjectSet.
  Findings warnings;
  // When a must-gather ended.
  std::optional<absl::Time> gather_time;
  // Of a live cluster: "namespace shop" or "all namespaces".
  std::string live_scope;
};

}  // namespace kverdict::cli
