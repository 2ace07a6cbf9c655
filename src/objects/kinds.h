// The kinds that more than one reader needs.
#pragma once

#include "objects/object.h"

namespace kverdict::kube {

inline constexpr Kind kNode = {"", "Node", "nodes", false};

inline bool IsNode(absl::string_view group, absl::string_view kind) {
  return group == kNode.group && kind == kNode.name;
}

}  // namespace kverdict::kube
