#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/summary.h"
#include "kverdict/v1/phase.pb.h"

namespace kverdict::phase {

std::vector<absl::string_view> Headings();
decisions::Summary Summarize(const v1::DeriveMachinePhaseResponse& answer, bool verbose);

}  // namespace kverdict::phase
