#pragma once

#include "decisions/descriptor.h"

namespace kverdict::decisions {

// How much of this right-sizing recommendation may be applied?
const Descriptor& Restrictions();

}  // namespace kverdict::decisions
