#pragma once

#include "absl/status/status.h"
#include "kube/object.h"
#include "kube/restrictions/draft.h"

namespace kverdict::kube::restrictions {

// Adds a Recommendation's values and observations to the containers that the draft has by now.
// If it recommends anything, it becomes the request's `recommendation_origin`.
absl::Status ReadRecommendation(const Object& recommendation, Draft& draft);

}  // namespace kverdict::kube::restrictions
