#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "causes/owner/control_plane.h"
#include "causes/owner/facts.h"
#include "causes/owner/machine_set.h"
#include "causes/owner/reader/observe.h"
#include "causes/scene.h"

namespace kverdict::causes::owner {

// Gathers the facts for the rules. Each object is read when it is first needed and never again, so
// explaining every Machine takes linear time.
class Owners {
 public:
  explicit Owners(const Scene& scene);

  // Adds the one finding of a marked Cluster API Machine that is not being deleted.
  void Explain(const kube::Object& machine, Findings& findings);

 private:
  using OwnerKey = std::array<absl::string_view, 4>;  // Namespace, group, kind and name.
  using ClusterKey = std::pair<absl::string_view, absl::string_view>;

  // An owner with its Machines. All but `machines` is filled in by Read.
  struct Family {
    std::vector<Ref> machines;
    kube::Object stand_in;  // Names an owner that the dump lacks.
    Owner owner;
    absl::flat_hash_map<Ref, const Peer*> peer_of;
    ControlPlane control_plane;
    Choice choice;
    absl::flat_hash_map<absl::string_view, Ref> foreign_by_cluster;
    MachineSet set;
    Queue queue;
  };

  struct ClusterFacts {
    Cluster cluster;
    ControlPlaneVersions versions;
  };

  void Read(const Target& target, absl::string_view namespace_name, Family& family);
  Verdict Judge(const Peer& machine, const Target& target, Family& family);
  const ClusterFacts& ClusterOf(const kube::Object& machine);
  Ref ForeignTo(Family& family, const kube::Object& machine);
  Observed<const Deployment*> DeploymentOf(const kube::Object& set);
  Observed<SkippedChecks> SkippedBy(const kube::Object& set);

  const Scene& scene_;
  absl::node_hash_map<OwnerKey, Family> families_;
  absl::flat_hash_map<ClusterKey, std::vector<std::pair<Ref, const Family*>>>
      control_plane_machines_;
  absl::node_hash_map<ClusterKey, ClusterFacts> clusters_;
  absl::node_hash_map<Ref, Deployment> deployments_;
  absl::flat_hash_map<Ref, Observed<std::optional<SkippedChecks>>> templates_;
};

bool IsMarkedByCheck(const Scene& scene, const kube::Object& machine);

}  // namespace kverdict::causes::owner
