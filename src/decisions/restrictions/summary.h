#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/summary.h"
#include "kverdict/v1/restrictions.pb.h"

namespace kverdict::restrictions {

std::vector<absl::string_view> Headings();
decisions::Summary Summarize(const v1::ExplainRestrictionsResponse& answer, bool verbose);

}  // namespace kverdict::restrictions
