#pragma once

#include "causes/part.h"

namespace kverdict::causes {

// Quotes a Machine's controllers, and joins it to its Node, its health checks and other Machines.
Part MachinePart();

}  // namespace kverdict::causes
