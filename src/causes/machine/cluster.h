#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "causes/scene.h"

namespace kverdict::causes {

bool IsControlPlane(const kube::Object& machine);

// Quotes a Cluster's conditions to those of its Machines that wait for it.
class ClusterWaits {
 public:
  explicit ClusterWaits(const Scene& scene);

  void Explain(const Machine& machine);

 private:
  struct State {
    bool lacks_infrastructure = false;
    bool uninitialized = false;
    bool unreachable = false;
    bool failing = false;  // For longer than a new cluster takes to come up.
    std::string message;
  };

  const State& StateOf(const kube::Object& cluster);

  const Scene& scene_;
  absl::flat_hash_map<const kube::Object*, State> states_;
  absl::flat_hash_map<const kube::Object*, const kube::Object*> first_control_plane_;
};

}  // namespace kverdict::causes
