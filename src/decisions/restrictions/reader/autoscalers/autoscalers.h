#pragma once

#include "absl/status/status.h"
#include "decisions/restrictions/reader/draft.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// Names the VerticalPodAutoscaler in the request. Unless the request has a
// `recommendation_origin` already, also takes its recommendations and the policy that bounds them.
absl::Status ReadVpa(const Object& vpa, Draft& draft);

// Adds a HorizontalPodAutoscaler's utilisation targets, each with the usage that it last measured.
absl::Status ReadHpa(const Object& hpa, Draft& draft);

}  // namespace kverdict::kube::restrictions
