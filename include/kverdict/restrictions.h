#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/restrictions.pb.h"

namespace kverdict {

// Decides how much of a right-sizing recommendation may be applied as of `request.now`, lists the
// rules that hold the rest back, and writes the patch. Replaces the content of `response`. Safe
// from any thread.
//
// A recommendation that is refused whole is still a decision. The errors are INVALID_ARGUMENT for
// a malformed fact, with a message that starts with the field's path, and FAILED_PRECONDITION when
// automation is enabled but the cluster's configuration layer, which holds the kill switch, is
// missing. After an error `response` is empty.
absl::Status ExplainRestrictions(const v1::ExplainRestrictionsRequest& request,
                                 v1::ExplainRestrictionsResponse& response);

}  // namespace kverdict
