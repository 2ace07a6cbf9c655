// Which of Cluster API's Clusters each --workload-kubeconfig is for.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "kverdict/v1/service.pb.h"
#include "objects/index.h"

namespace kverdict::cli {

// A Cluster's namespace and name.
using ClusterId = std::pair<std::string, std::string>;

struct WorkloadCluster {
  std::string kubeconfig;
  // NAME or NAMESPACE/NAME, as given. Empty: it is for every Cluster that no other one names.
  std::string name = {};
  // Those whose Nodes are looked for in it.
  std::set<ClusterId> serves = {};
  // Those of them that it is known to be.
  std::set<ClusterId> is = {};
};

// From the values of the flag.
absl::StatusOr<std::vector<WorkloadCluster>> ParseWorkloadClusters(
    const std::vector<std::string>& values);

// Shares out the Clusters that objects belong to. It is an error if a name could mean two of them,
// or two names mean one.
absl::Status AssignClusters(const kube::Index& index, std::vector<WorkloadCluster>& workloads);

// For one without a name: sets `is` by the Nodes that were listed from it.
void Recognize(const kube::Index& index, WorkloadCluster& workload);

bool IsOfClusterApi(const v1::Subject& subject);

// For such a subject. The name is empty if nothing shows it.
ClusterId ClusterOf(const kube::Index& index, const v1::Subject& subject);

// Makes every command that is meant for the workload cluster use `kubeconfig`.
void AimCommands(const std::string& kubeconfig, google::protobuf::Message& result);

}  // namespace kverdict::cli
