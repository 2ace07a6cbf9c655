#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/node_set.h"
#include "decisions/restrictions/reader/placement/scheduling.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

using ::kverdict::restrictions::NodeSet;

// Finds the few sizes of eligible Node that decide whether a pod fits, without trying every Node
// for every workload. A pod that fits some Node fits one that no other exceeds in both resources,
// and a pod that must fit all of them, as a DaemonSet's, is decided by the smallest likewise.
class NodeSizes {
 public:
  enum class Extreme : int8_t { kLargest = 1, kSmallest = -1 };

  NodeSizes(Objects nodes, Extreme extreme);

  // Valid until the next call. An error if a Node that the pod may run on is malformed.
  const absl::StatusOr<NodeSet>& For(const Scheduling& scheduling);

 private:
  struct Node {
    const Object* object = nullptr;
    absl::Status status;
    std::vector<Taint> taints;
    // Negated for kSmallest, so that more is always more extreme.
    int64_t cpu = 0;
    int64_t memory = 0;
  };

  using Ranks = std::vector<uint32_t>;  // Ascending positions in `nodes_`.

  // Lists that together hold every eligible Node, and maybe others.
  struct Candidates {
    void Add(const Ranks& ranks);
    void Add(const Candidates& more);

    std::vector<const Ranks*> lists;
    size_t size = 0;
  };

  // The Nodes by a key and value that they have: a label, or a taint.
  class Lookup {
   public:
    void Add(absl::string_view key, absl::string_view value, uint32_t rank);
    // For a requirement that only a Node with its key can meet.
    Candidates Find(const Requirement& requirement) const;

   private:
    absl::flat_hash_map<absl::string_view, Ranks> by_key_;
    absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, Ranks> by_value_;
  };

  Candidates ByLabels(const Scheduling::Term& term) const;
  Candidates ByTaints(const std::vector<Toleration>& tolerations) const;
  void AppendExtremes(const Ranks& ranks, absl::FunctionRef<bool(const Node&)> eligible,
                      Ranks& extremes) const;
  Ranks ExtremesOfEachList(const Scheduling& scheduling) const;
  absl::StatusOr<NodeSet> Find(const Scheduling& scheduling) const;

  int64_t sign_;
  std::vector<Node> nodes_;  // By falling cpu, then falling memory.
  Ranks all_;
  Ranks untainted_;
  Lookup labels_;
  Lookup first_taints_;
  absl::flat_hash_map<std::string, absl::StatusOr<NodeSet>> found_;
  size_t sizes_found_ = 0;
};

}  // namespace kverdict::kube::restrictions
