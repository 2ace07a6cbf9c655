#pragma once

#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "causes/drain/drain_rules.h"
#include "causes/drain/facts.h"
#include "causes/drain/workload.h"
#include "causes/scene.h"
#include "objects/reader.h"

namespace kverdict::causes::drain {

std::vector<kube::KindUse> KindsRead();

// The Cluster's control plane, if the dump shows that it is being deleted.
const kube::Object* GoingControlPlane(const kube::Index& index, const kube::Object& cluster);

// Turns a scene into facts. What Machines share is read once, and only if one of them needs it.
class Reader {
 public:
  explicit Reader(Scene& scene);

  Workload& workload() { return workload_; }
  Facts Read(const Machine& machine, Step step);

 private:
  const std::vector<DrainRule>& RulesIn(absl::string_view namespace_name);
  void ReadMachine(const Machine& machine, Facts& facts) const;
  void ReadNode(const Machine& machine, Facts& facts);
  void ReadPods(const Machine& machine, Facts& facts);

  Scene& scene_;
  const kube::Doubts& doubts_;
  bool several_clusters_;
  const kube::Object* cordoned_control_plane_node_;
  Workload workload_;
  absl::node_hash_map<absl::string_view, std::vector<DrainRule>> rules_;
};

}  // namespace kverdict::causes::drain
