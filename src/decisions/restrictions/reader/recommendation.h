#pragma once

#include "absl/status/status.h"
#include "decisions/restrictions/reader/draft.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// Adds a Recommendation's values and observations to the containers that the draft has by now.
// If it recommends anything, it becomes the request's `recommendation_origin`.
absl::Status ReadRecommendation(const Object& recommendation, Draft& draft);

// How an entry of `observed.changes` writes its `resource` and its `direction`.
absl::string_view SpellingOf(v1::Resource field);
absl::string_view SpellingOf(v1::ChangeDirection direction);

}  // namespace kverdict::kube::restrictions
