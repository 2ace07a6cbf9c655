#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/common.pb.h"

namespace kverdict {

// The inverse of ToError.
absl::Status FromError(const v1::Error& error);

}  // namespace kverdict
