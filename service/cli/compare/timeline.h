#pragma once

#include <set>

#include "absl/time/time.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::cli {

// The later moments of a timeline, as times from its start, from two answers for that start: when
// each timer runs out that only `supposed` has, and when the last one does of all the health checks
// that the supposition touches.
std::set<absl::Duration> MomentsOf(const v1::DecideObjectsResponse& real,
                                   const v1::DecideObjectsResponse& supposed);

}  // namespace kverdict::cli
