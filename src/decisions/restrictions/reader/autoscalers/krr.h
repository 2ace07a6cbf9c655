// KRR's scans, which the parser has taken out of its report.
#pragma once

#include "absl/status/status.h"
#include "decisions/restrictions/reader/draft.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// Whether the scan has a value, or a fault to report.
bool SaysAnything(const Object& scan);

// Takes the values of one workload's scans, unless a Recommendation has given some.
absl::Status ReadScans(Objects scans, Draft& draft);

}  // namespace kverdict::kube::restrictions
