#pragma once

#include <cstdint>

#include "absl/time/time.h"
#include "decisions/restrictions/core/evaluation.h"

// The tests behind the two holds on falling memory, which a Pod's own resize must pass too.
namespace kverdict::restrictions {

// The container's peak with its margin, in bytes. 0 if the peak is unknown.
int64_t MemoryNeed(const Container& container);

bool WasKilledRecently(const Container& container, absl::Time now);

}  // namespace kverdict::restrictions
