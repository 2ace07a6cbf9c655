#pragma once

#include "decisions/descriptor.h"

namespace kverdict::decisions {

// Which phase is this Machine in, and what is it waiting for?
const Descriptor& MachinePhase();

}  // namespace kverdict::decisions
