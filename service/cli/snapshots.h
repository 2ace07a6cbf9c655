// One answer from the several snapshots of a live cluster.
#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "cli/evidence.h"
#include "decisions/summary.h"
#include "kverdict/v1/service.pb.h"
#include "objects/index.h"

namespace kverdict::cli {

// The workload cluster that was given for a subject, or null.
const WorkloadSnapshot* WorkloadOf(const Evidence& evidence, const kube::Index& index,
                                   const v1::Subject& subject);

using DecideSnapshot = absl::FunctionRef<absl::Status(
    const ObjectSet& objects, const v1::DecideObjectsRequest&, v1::DecideObjectsResponse&)>;

// Takes each subject's result from the snapshot that has its Nodes. The warnings are the dump's.
absl::Status DecideSnapshots(const Evidence& evidence, v1::DecideObjectsRequest request,
                             DecideSnapshot decide, v1::DecideObjectsResponse& response);

// On a --workload-kubeconfig that is missing, or is for no Cluster.
std::vector<decisions::Note> WorkloadHints(const Evidence& evidence,
                                           const v1::DecideObjectsResponse& response);

}  // namespace kverdict::cli
