#pragma once

#include <optional>

#include "causes/owner/facts.h"
#include "causes/owner/verdict.h"

namespace kverdict::causes::owner {

// A MachineSet's preflight checks. Nothing if all that run pass.
std::optional<Verdict> JudgePreflight(const Case& in, const MachineSet& set,
                                      const ControlPlaneVersions& control_plane);

}  // namespace kverdict::causes::owner
