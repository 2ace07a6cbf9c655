#pragma once

#include "causes/part.h"

namespace kverdict::causes {

// Makes subjects of MachinePools, and of other owners of Machines that are short of replicas.
Part ReplicasPart();

}  // namespace kverdict::causes
