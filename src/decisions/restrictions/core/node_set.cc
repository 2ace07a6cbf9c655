#include "decisions/restrictions/core/node_set.h"

#include <algorithm>
#include <functional>

namespace kverdict::restrictions {

NodeSet::NodeSet(std::vector<Size> sizes) {
  if (sizes.empty()) return;
  std::sort(sizes.begin(), sizes.end(), std::greater<>());
  smallest_ = sizes.back();
  for (const Size& size : sizes) {
    smallest_[kMemory] = std::min(smallest_[kMemory], size[kMemory]);
    if (empty() || size[kMemory] > frontier_.back()[kMemory]) frontier_.push_back(size);
  }
}

bool NodeSet::AnyHolds(const Size& pod) const {
  const auto enough_memory =
      std::partition_point(frontier_.begin(), frontier_.end(),
                           [&pod](const Size& node) { return node[kMemory] < pod[kMemory]; });
  return enough_memory != frontier_.end() && (*enough_memory)[kCpu] >= pod[kCpu];
}

}  // namespace kverdict::restrictions
