// Which moment a dump is judged at.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "cli/evidence.h"

namespace kverdict::cli {

struct NowFlag {
  enum class Base : uint8_t { kDefault, kLatest, kGiven };

  Base base = Base::kDefault;
  absl::Time given;
  absl::Duration offset;
  std::string offset_text;
};

// Empty, an RFC 3339 time, `latest`, or an offset such as `+10m`, alone or after `latest`.
absl::StatusOr<NowFlag> ParseNowFlag(absl::string_view text);

struct EvaluationTime {
  absl::Time time;
  std::string source;  // In words: "system clock".
};

// The default is a must-gather's end, else `clock`. Warns if the input is too old for the clock.
absl::StatusOr<EvaluationTime> ChooseTime(const NowFlag& flag, absl::Time clock,
                                          Evidence& evidence);

// The latest time in a must-gather's `timestamp` file, to the second.
std::optional<absl::Time> GatherTime(absl::string_view timestamp_file);

}  // namespace kverdict::cli
