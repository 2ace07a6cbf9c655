#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "causes/part.h"
#include "cli/evidence.h"
#include "cli/options.h"
#include "decisions/descriptor.h"
#include "kverdict/v1/service.pb.h"
#include "live/lister.h"
#include "terminal/progress.h"

namespace kverdict::cli {

// Adds answers that are not so yet, but whose causes will be asked for. May be null.
using Foresight = std::function<absl::Status(v1::DecideObjectsResponse& answers)>;

// Adds a live cluster, and its workload clusters, to the evidence.
class ClusterGatherer {
 public:
  ClusterGatherer(const ClusterOptions& options, Progress& progress, Evidence& evidence);

  // Lists what the decisions in `filters` read, and narrows `filters` to the namespace that it
  // listed. A kind that the cluster forbids is a warning.
  absl::Status GatherSubjects(v1::DecideObjectsRequest& filters);

  // Then lists what could explain the Machines that wait or are unwell as of `request.now`, and
  // further subjects. Whatever fails here is a warning, and changes no decision.
  absl::Status GatherCauses(const v1::DecideObjectsRequest& request, const Foresight& foresee);

 private:
  using Namespaces = std::set<std::string>;

  absl::StatusOr<bool> ListFor(const decisions::Traits& decision);
  absl::Status ListOnce(const kube::Kind& kind, absl::string_view namespace_name);
  absl::Status ListWorkloadNodes(WorkloadCluster cluster);

  absl::Status ListFurtherSubjects();
  absl::Status ListCompanions(const v1::DecideObjectsResponse& answers);
  absl::Status ListFor(const causes::Part& part, const Namespaces& namespaces);
  absl::Status ListCompanion(const kube::Kind& kind, const Namespaces& namespaces);
  absl::Status ListForDrains(const v1::DecideObjectsResponse& answers, Snapshot& own);

  const ClusterOptions& options_;
  Progress& progress_;
  Evidence& evidence_;
  Lister lister_;
  std::deque<Lister> workload_listers_;  // One for each of `evidence_.workloads`.
  std::string scope_;                    // The subjects' namespace. Empty: all.
  ObjectSet own_pods_;                   // With their DaemonSets, and the like.
  ObjectSet without_own_pods_;
  bool trusts_nodes_ = true;
};

}  // namespace kverdict::cli
