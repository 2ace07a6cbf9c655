#pragma once

#include "decisions/descriptor.h"

namespace kverdict::decisions {

// May this MachineHealthCheck remediate, and which machines?
const Descriptor& Remediation();

}  // namespace kverdict::decisions
