#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/draft.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// What a workload's containers use, each as a mean and a peak over the PodMetrics that report it.
class Usage {
 public:
  static absl::StatusOr<Usage> Read(Objects pod_metrics);

  // Usage that a Recommendation gave stays. An HPA's own measurement is outranked.
  void AddTo(Draft& draft) const;

 private:
  void AddToContainers(v1::ExplainRestrictionsRequest& request) const;
  void AddToTargets(v1::ExplainRestrictionsRequest& request) const;

  absl::flat_hash_map<absl::string_view, v1::CpuAndMemory> by_container_;
  absl::flat_hash_map<absl::string_view, std::string> peak_memory_;
  v1::CpuAndMemory whole_pod_;
};

}  // namespace kverdict::kube::restrictions
