#pragma once

#include "absl/status/status.h"
#include "kverdict/v1/common.pb.h"

namespace kverdict {

// A decision's failure in parts: its code, its message, the field at fault and the remedy.
// `status` must not be OK.
v1::Error ToError(const absl::Status& status);

}  // namespace kverdict
