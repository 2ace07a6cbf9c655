#pragma once

#include "absl/status/status.h"
#include "cli/evidence.h"
#include "cli/options.h"
#include "kverdict/v1/service.pb.h"
#include "terminal/progress.h"

namespace kverdict::cli {

// Adds what the decisions in `filters` read from a live cluster, and narrows `filters` to the
// namespace that it listed. A kind that the cluster forbids is a warning.
absl::Status GatherCluster(const ClusterOptions& options, v1::DecideObjectsRequest& filters,
                           Progress& progress, Evidence& evidence);

}  // namespace kverdict::cli
