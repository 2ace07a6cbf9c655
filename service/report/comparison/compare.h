// The one comparison behind what-if and diff.
#pragma once

#include <vector>

#include "absl/types/span.h"
#include "kverdict/objects.h"
#include "report/comparison/digest.h"
#include "report/comparison/model.h"

namespace kverdict::report {

// A step's changes and summary, which point into both responses. `sources` has the later objects.
// A hypothetical step is worded as such, and holds no remedy or command.
Step Compare(absl::Span<const Digest> before, absl::Span<const Digest> after,
             const ObjectSet& sources, bool hypothetical);

// A subject that has no answer on either side shows no change, which must not pass for
// "unaffected".
void AddCaveatOnUnanswered(const v1::DecideObjectsResponse& last, Comparison& comparison);

}  // namespace kverdict::report
