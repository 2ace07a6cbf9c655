#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"

namespace kverdict {

// Whether a message from the wire holds a value that its type allows. The conversions below assume
// so; validate first, and report kInvalidTimestamp or kInvalidDuration with InvalidField.
bool IsValid(const google::protobuf::Timestamp& timestamp);
bool IsValid(const google::protobuf::Duration& duration);
inline constexpr absl::string_view kInvalidTimestamp =
    "not a valid Timestamp; give seconds up to the year 9999 and nanos from 0 to 999999999";
inline constexpr absl::string_view kInvalidDuration =
    "not a valid Duration; give at most 10000 years, and seconds and nanos of the same sign";

// Nothing for a time at or before 1970-01-01, which is what an absent or zero Timestamp holds.
std::optional<absl::Time> ToTime(const google::protobuf::Timestamp& timestamp);
absl::Duration ToDuration(const google::protobuf::Duration& duration);

// A request's `now`. An error that names the field if it is unset or invalid.
absl::StatusOr<absl::Time> RequireNow(const google::protobuf::Timestamp& now);

// Both stop at the ends of the type's range, so that every response can be written as JSON.
void SetTimestamp(absl::Time time, google::protobuf::Timestamp& out);
void SetDuration(absl::Duration duration, google::protobuf::Duration& out);

// Strict RFC 3339, as Kubernetes reads it: `2026-03-10T12:00:00Z`, with any fraction or offset.
absl::StatusOr<absl::Time> ParseTime(absl::string_view text);

// `0`, or groups of a decimal number and a unit, as in `1h30m` or `1.5m`. No sign; at most Go's
// 292 years.
absl::StatusOr<absl::Duration> ParseGoDuration(absl::string_view text);

// For messages, both to the second: `2026-03-10T12:00:00Z`; `3d4h`, `1h30m`, `5m1s`, `0s`. A
// duration under a minute keeps its fraction.
std::string TimeText(absl::Time time);
std::string DurationText(absl::Duration duration);
// The same without days, for the value of a setting: `24h` can be written there, and `1d` cannot.
std::string GoDurationText(absl::Duration duration);

}  // namespace kverdict
