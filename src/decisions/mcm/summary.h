#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/summary.h"
#include "kverdict/v1/mcm.pb.h"

namespace kverdict::mcm {

std::vector<absl::string_view> Headings();
decisions::Summary Summarize(const v1::ComputeMcmReplicasResponse& answer, bool verbose);

}  // namespace kverdict::mcm
