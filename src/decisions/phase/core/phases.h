#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/phase.pb.h"

namespace kverdict::phase {

// The string in `status.phase`. Empty for none. `phase` must be a defined value.
absl::string_view PhaseName(v1::MachinePhase phase);

bool IsLegalTransition(v1::MachinePhase from, v1::MachinePhase to);

}  // namespace kverdict::phase
