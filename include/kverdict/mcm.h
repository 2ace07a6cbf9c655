#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/mcm.pb.h"

namespace kverdict {

// Decides how many replicas a Gardener Shoot's machine-controller-manager needs, and overwrites
// `response`. Safe from any thread.
//
// The answer is never 0 while machines that it has to delete exist, or may exist. Missing evidence
// is a finding. Only a malformed fact or an unset `now` is an error: INVALID_ARGUMENT, with a
// message that starts with the field's path.
absl::Status ComputeMcmReplicas(const v1::ComputeMcmReplicasRequest& request,
                                v1::ComputeMcmReplicasResponse& response);

}  // namespace kverdict
