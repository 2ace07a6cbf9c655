#pragma once

#include "causes/owner/facts.h"
#include "causes/owner/verdict.h"

namespace kverdict::causes::owner {

// Whether an initialized KubeadmControlPlane can spare the Machine that it has chosen.
Verdict JudgeRemoval(const Case& in, const ControlPlane& control_plane);

}  // namespace kverdict::causes::owner
