#pragma once

#include "causes/scene.h"

namespace kverdict::causes {

// Reports a Node that is gone or in trouble, from the Node itself or else from the Machine's
// conditions. True if it is past doubt, so that a health check ought to act.
bool ExplainNode(Scene& scene, const Machine& machine);

}  // namespace kverdict::causes
