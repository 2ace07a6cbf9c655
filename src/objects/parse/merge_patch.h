#pragma once

#include "objects/json.h"
#include "objects/parse/arena.h"

namespace kverdict::kube {

// `target` with a JSON merge patch applied (RFC 7386). It shares with the two what is unchanged.
Json MergePatch(const Json& target, const Json& patch, Arena& arena);

}  // namespace kverdict::kube
