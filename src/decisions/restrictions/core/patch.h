#pragma once

#include <string>

#include "decisions/restrictions/core/evaluation.h"

namespace kverdict::restrictions {

// Custom resources refuse a strategic merge, so a Rollout takes a JSON patch.
v1::PatchType PatchTypeOf(const Evaluation& run);

// The patch from the containers' current values to their `target` values, as JSON with sorted keys
// and no white space. Empty if they are equal.
std::string WritePatch(const Evaluation& run, Values Container::* target);

}  // namespace kverdict::restrictions
