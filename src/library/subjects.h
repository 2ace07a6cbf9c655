#pragma once

#include <functional>

#include "absl/status/status.h"
#include "kverdict/v1/service.pb.h"
#include "objects/index.h"

namespace kverdict::kube {

// Runs the readers over a dump, for the subjects that `options` selects, and sorts the results.
// `nodes_complete` is taken instead of the one in `options`.
absl::Status DecideSubjects(const Index& index, const v1::DecideObjectsRequest& options,
                            bool nodes_complete, const std::function<bool()>& cancelled,
                            v1::DecideObjectsResponse& response);

// By subject. Those of one subject keep their order.
void SortResults(v1::DecideObjectsResponse& response);

}  // namespace kverdict::kube
