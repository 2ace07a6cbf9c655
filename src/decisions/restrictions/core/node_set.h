#pragma once

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "decisions/restrictions/core/amounts.h"

namespace kverdict::restrictions {

// The sizes of the nodes that could run a pod. A question takes logarithmic time, so many workloads
// can share one set.
class NodeSet {
 public:
  using Size = PerResource<int64_t>;

  NodeSet() = default;
  // Overwrites `sizes`.
  explicit NodeSet(absl::Span<Size> sizes);

  bool empty() const { return frontier_.empty(); }
  size_t size() const { return frontier_.size(); }
  bool AnyHolds(const Size& pod) const;

  // The extremes of each resource, which need not be those of one node. The set must not be empty.
  Size smallest() const { return smallest_; }
  Size largest() const { return {frontier_.front()[kCpu], frontier_.back()[kMemory]}; }

 private:
  // Those that no other exceeds: by falling cpu and rising memory.
  absl::InlinedVector<Size, 4> frontier_;
  Size smallest_ = {};
};

}  // namespace kverdict::restrictions
