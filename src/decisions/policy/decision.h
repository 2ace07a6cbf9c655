#pragma once

#include "decisions/descriptor.h"

namespace kverdict::decisions {

// Would these health checks work when they are needed?
const Descriptor& Policy();

}  // namespace kverdict::decisions
