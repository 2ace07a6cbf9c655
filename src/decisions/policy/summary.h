#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/summary.h"
#include "kverdict/v1/policy.pb.h"

namespace kverdict::policy {

// "broken" with an error, "doubtful" with a warning, else "unjudged" in part, or "sound".
absl::string_view Outcome(const v1::PolicyReview& review);

std::vector<absl::string_view> Headings();
decisions::Summary Summarize(const v1::PolicyReview& review, bool verbose);

}  // namespace kverdict::policy
