#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/placement/scheduling.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/index.h"

namespace kverdict::kube::restrictions {

// Adds what admission gives a pod beyond its template: the node selector, tolerations and overhead
// of its RuntimeClass, and the node selector that the sample Pod, if any, was given. False if
// neither shows what the RuntimeClass adds, so that the eligible Nodes are unknown.
absl::StatusOr<bool> AddAdmittedPlacement(const Index& index, absl::string_view runtime_class,
                                          const Object* sample, Scheduling& scheduling,
                                          v1::ExplainRestrictionsRequest& request);

}  // namespace kverdict::kube::restrictions
