#pragma once

#include <vector>

#include "decisions/policy/core/facts.h"
#include "kverdict/v1/policy.pb.h"

namespace kverdict::policy {

// One review for each subject. Safe from any thread.
std::vector<v1::PolicyReview> Review(const Manifests& manifests);

}  // namespace kverdict::policy
