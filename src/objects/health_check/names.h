#pragma once

#include "absl/strings/string_view.h"
#include "values/health_check/dialect.h"

namespace kverdict::kube::remediation {

inline constexpr absl::string_view kClusterApiGroup = ::kverdict::remediation::kClusterApi.group;
inline constexpr absl::string_view kOpenShiftGroup = ::kverdict::remediation::kOpenShift.group;

// A label on Machines, and an annotation on Nodes.
inline constexpr absl::string_view kClusterNameKey = "cluster.x-k8s.io/cluster-name";

}  // namespace kverdict::kube::remediation
