#pragma once

#include "absl/status/status.h"
#include "terminal/terminal.h"

namespace kverdict {

// Part of the public interface.
inline constexpr int kExitDecided = 0;
inline constexpr int kExitUndecided = 1;  // A subject or an item has an error, or there is none.
inline constexpr int kExitFailed = 2;     // Wrong usage, unreadable input, an unreachable server.
inline constexpr int kExitRuleFired = 3;  // By --fail-on or --fail-on-severity.

inline int Fail(const absl::Status& status) {
  PrintError(status.message());
  return kExitFailed;
}

}  // namespace kverdict
