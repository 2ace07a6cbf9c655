#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/summary.h"
#include "kverdict/v1/remediation.pb.h"

namespace kverdict::remediation {

std::vector<absl::string_view> Headings();
decisions::Summary Summarize(const v1::EvaluateRemediationResponse& answer, bool verbose);

}  // namespace kverdict::remediation
