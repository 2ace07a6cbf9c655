#pragma once

#include "decisions/policy/reader/manifest.h"

namespace kverdict::kube::policy {

// Adds the Clusters, the pools and checks of their topologies, and the checks of ClusterClasses.
void ReadTopologies(const Index& index, Draft& draft);

}  // namespace kverdict::kube::policy
