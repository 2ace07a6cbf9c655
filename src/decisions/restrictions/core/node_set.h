#pragma once

#include <cstdint>
#include <vector>

#include "decisions/restrictions/core/amounts.h"

namespace kverdict::restrictions {

// The sizes of the nodes that could run a pod. A question takes logarithmic time, so many workloads
// can share one set.
class NodeSet {
 public:
  using Size = PerResource<int64_t>;

  NodeSet() = default;
  explicit NodeSet(std::vector<Size> sizes);

  bool empty() const { return frontier_.empty(); }
  size_t size() const { return frontier_.size(); }
  bool AnyHolds(const Size& pod) const;

  // The extremes of each resource, which need not be those of one node. The set must not be empty.
  Size smallest() const { return smallest_; }
  Size largest() const { return {frontier_.front()[kCpu], frontier_.back()[kMemory]}; }

 private:
  std::vector<Size> frontier_;  // Those that no other exceeds: by falling cpu and rising memory.
  Size smallest_ = {};
};

}  // namespace kverdict::restrictions
