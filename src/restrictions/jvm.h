#pragma once

#include <cstdint>

#include "kverdict/v1/restrictions.pb.h"

namespace kverdict::restrictions {

// The heap size, in bytes and at most 2^53, that the container's JVM options fix: the larger of the
// maximum and the initial size. 0 if they fix neither.
int64_t JvmHeapBytes(const v1::WorkloadContainer& container);

}  // namespace kverdict::restrictions
