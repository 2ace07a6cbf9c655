#pragma once

#include "causes/machine/near_miss.h"
#include "causes/scene.h"

namespace kverdict::causes {

// Says how the Machine's Node is, what its health checks make of that, and who repairs it.
void ExplainHealth(Scene& scene, const Machine& machine, const NearMisses& near_misses);

}  // namespace kverdict::causes
