#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "causes/scene.h"

namespace kverdict::causes {

// Finds the Node of a Machine that waits for one, among those that no Machine names.
class NodeLinks {
 public:
  explicit NodeLinks(Scene& scene) : scene_(scene) {}

  void Explain(const Machine& machine);

 private:
  // By a value in lower case. Null where several Nodes have it.
  using NodesBy = absl::flat_hash_map<std::string, const kube::Object*>;

  struct Match {
    const kube::Object* node = nullptr;
    std::string by = {};  // What it shares with the Machine, in words.
  };

  void IndexUnclaimedNodes();
  Match Find(const kube::Object& machine) const;

  Scene& scene_;
  bool indexed_ = false;
  NodesBy by_provider_id_;
  NodesBy by_instance_;
  NodesBy by_address_;  // Names too.
};

}  // namespace kverdict::causes
