#include "decisions/restrictions/core/node_set.h"

#include <algorithm>
#include <functional>

namespace kverdict::restrictions {

NodeSet::NodeSet(absl::Span<Size> sizes) {
  if (sizes.empty()) return;
  Size first = sizes.front();
  smallest_ = first;
  for (const Size& size : sizes) {
    first = std::max(first, size);
    for (const Resource resource : kResources) {
      smallest_[resource] = std::min(smallest_[resource], size[resource]);
    }
  }
  // The node with the most cpu usually exceeds all others, which leaves nothing to sort.
  const auto exceeded = [&first](const Size& size) { return size[kMemory] <= first[kMemory]; };
  sizes.remove_suffix(std::ranges::remove_if(sizes, exceeded).size());
  std::sort(sizes.begin(), sizes.end(), std::greater<>());
  frontier_.push_back(first);
  for (const Size& size : sizes) {
    if (size[kMemory] > frontier_.back()[kMemory]) frontier_.push_back(size);
  }
}

bool NodeSet::AnyHolds(const Size& pod) const {
  const auto enough_memory =
      std::partition_point(frontier_.begin(), frontier_.end(),
                           [&pod](const Size& node) { return node[kMemory] < pod[kMemory]; });
  return enough_memory != frontier_.end() && (*enough_memory)[kCpu] >= pod[kCpu];
}

}  // namespace kverdict::restrictions
