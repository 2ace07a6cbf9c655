#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict {

// Kubernetes' IntOrString where the string is a percentage.
struct IntOrPercent {
  int32_t value = 0;  // Negative only when it is not a percentage.
  bool percent = false;

  // The number itself, or that percentage of `total`, which must not be negative.
  int64_t RoundedDown(int32_t total) const;
  int64_t RoundedUp(int32_t total) const;
};

// An integer with an optional sign, or one without a minus followed by `%`. Either fits an int32.
absl::StatusOr<IntOrPercent> ParseIntOrPercent(absl::string_view text);

}  // namespace kverdict
