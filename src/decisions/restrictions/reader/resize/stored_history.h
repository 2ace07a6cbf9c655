#pragma once

#include <string>

#include "decisions/restrictions/reader/subjects.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/index.h"

namespace kverdict::kube::restrictions {

// The JSON text of the subject's Recommendation with `history` in it and the rest of its `spec` as
// it was. A subject without one gets one with no values, under a name that none in the dump has.
std::string RecommendationWith(const v1::ResizeHistory& history, const Subject& subject,
                               const Index& index);

}  // namespace kverdict::kube::restrictions
