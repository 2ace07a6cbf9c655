#pragma once

#include "decisions/descriptor.h"

namespace kverdict::decisions {

// How many machine-controller-manager replicas does this Shoot need?
const Descriptor& McmReplicas();

}  // namespace kverdict::decisions
