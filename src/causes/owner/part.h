#pragma once

#include "causes/part.h"

namespace kverdict::causes {

// What its owner does with each Cluster API Machine that is marked for remediation.
Part OwnerPart();

}  // namespace kverdict::causes
