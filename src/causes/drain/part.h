#pragma once

#include "causes/part.h"

namespace kverdict::causes {

// What holds a Machine's drain or its wait for volumes, and what would hold the drain of a Machine
// that is about to go. It runs after the owner's part, whose findings say which those are.
Part DrainPart();

}  // namespace kverdict::causes
