#pragma once

#include "causes/part.h"

namespace kverdict::causes {

// Quotes what Gardener reports of a Shoot, and makes subjects of its Machines.
Part GardenerPart();

}  // namespace kverdict::causes
