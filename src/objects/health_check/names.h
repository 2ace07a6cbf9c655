#pragma once

#include "absl/strings/string_view.h"

namespace kverdict::kube::remediation {

inline constexpr absl::string_view kClusterApiGroup = "cluster.x-k8s.io";
inline constexpr absl::string_view kOpenShiftGroup = "machine.openshift.io";

// A label on Machines, and an annotation on Nodes.
inline constexpr absl::string_view kClusterNameKey = "cluster.x-k8s.io/cluster-name";

}  // namespace kverdict::kube::remediation
