#include "values/time.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/civil_time.h"
#include "absl/types/span.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict {
namespace {

constexpr int64_t kFirstSecond = -62135596800;  // 0001-01-01T00:00:00Z
constexpr int64_t kLastSecond = 253402300799;   // 9999-12-31T23:59:59Z
constexpr int64_t kMaxDurationSeconds = 315576000000;
constexpr int32_t kNanosPerSecond = 1000000000;

// Whether `text` is `shape` with a digit for each 0.
bool HasShape(absl::string_view text, absl::string_view shape) {
  return std::equal(text.begin(), text.end(), shape.begin(), shape.end(), [](char c, char want) {
    return want == '0' ? absl::ascii_isdigit(c) : c == want;
  });
}

// Abseil also takes white space, `infinite-future`, leap seconds and short fields; Go does not.
bool HasRfc3339Shape(absl::string_view text) {
  constexpr absl::string_view kDateAndTime = "0000-00-00T00:00:00";
  if (!HasShape(text.substr(0, kDateAndTime.size()), kDateAndTime)) return false;
  if (text[kDateAndTime.size() - 2] > '5') return false;
  text.remove_prefix(kDateAndTime.size());
  if (text.size() > 1 && text[0] == '.' && absl::ascii_isdigit(text[1])) {
    text.remove_prefix(std::min(text.find_first_not_of("0123456789", 1), text.size()));
  }
  return text == "Z" || HasShape(text, "+00:00") || HasShape(text, "-00:00");
}

using Unit = std::pair<int64_t, const char*>;
constexpr std::array<Unit, 4> kUnits = {{{86400, "d"}, {3600, "h"}, {60, "m"}, {1, "s"}}};

// No unit between the first and the last is left out, as `3h46s` would be read as 3:46.
std::string InUnits(absl::Duration duration, absl::Span<const Unit> units) {
  if (duration == absl::ZeroDuration()) return "0s";
  if (duration < absl::Minutes(1)) return absl::FormatDuration(duration);
  std::string text;
  int64_t left = absl::ToInt64Seconds(duration);
  for (const auto& [seconds, suffix] : units) {
    if (left == 0) break;
    if (left >= seconds || !text.empty()) absl::StrAppend(&text, left / seconds, suffix);
    left %= seconds;
  }
  return text;
}

}  // namespace

bool IsValid(const google::protobuf::Timestamp& timestamp) {
  return timestamp.seconds() <= kLastSecond && timestamp.nanos() >= 0 &&
         timestamp.nanos() < kNanosPerSecond;
}

bool IsValid(const google::protobuf::Duration& duration) {
  const int64_t seconds = duration.seconds();
  const int64_t nanos = duration.nanos();
  return seconds >= -kMaxDurationSeconds && seconds <= kMaxDurationSeconds &&
         std::abs(nanos) < kNanosPerSecond && !(seconds > 0 && nanos < 0) &&
         !(seconds < 0 && nanos > 0);
}

std::optional<absl::Time> ToTime(const google::protobuf::Timestamp& timestamp) {
  if (timestamp.seconds() < 0 || (timestamp.seconds() == 0 && timestamp.nanos() <= 0)) {
    return std::nullopt;
  }
  const absl::Time second = absl::FromUnixSeconds(timestamp.seconds());
  return timestamp.nanos() == 0 ? second : second + absl::Nanoseconds(timestamp.nanos());
}

absl::Duration ToDuration(const google::protobuf::Duration& duration) {
  return absl::Seconds(duration.seconds()) + absl::Nanoseconds(duration.nanos());
}

absl::StatusOr<absl::Time> RequireNow(const google::protobuf::Timestamp& now) {
  if (!IsValid(now)) return InvalidField("now", kInvalidTimestamp);
  if (const std::optional<absl::Time> time = ToTime(now)) return *time;
  return InvalidField("now", "required, as the library reads no clock; give the evaluation time");
}

void SetTimestamp(absl::Time time, google::protobuf::Timestamp& out) {
  const timespec parts = absl::ToTimespec(time);
  out.set_seconds(std::clamp<int64_t>(parts.tv_sec, kFirstSecond, kLastSecond));
  out.set_nanos(static_cast<int32_t>(parts.tv_nsec));
}

void SetDuration(absl::Duration duration, google::protobuf::Duration& out) {
  const absl::Duration longest = absl::Seconds(kMaxDurationSeconds);
  duration = std::clamp(duration, -longest, longest);
  out.set_seconds(absl::ToInt64Seconds(duration));
  out.set_nanos(
      static_cast<int32_t>(absl::ToInt64Nanoseconds(duration - absl::Seconds(out.seconds()))));
}

absl::StatusOr<absl::Time> ParseTime(absl::string_view text) {
  absl::Time time;
  if (HasRfc3339Shape(text) && absl::ParseTime(absl::RFC3339_full, text, &time, nullptr)) {
    return time;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(text), " is not an RFC 3339 time; write one such as 2026-03-10T12:00:00Z"));
}

absl::StatusOr<absl::Duration> ParseGoDuration(absl::string_view text) {
  if (absl::StartsWith(text, "-")) {
    return absl::InvalidArgumentError(absl::StrCat(Quoted(text), " is negative; write 0 or more"));
  }
  // Go takes the micro sign and the Greek letter alike.
  const std::string ascii = absl::StrReplaceAll(text, {{"\u00b5", "u"}, {"\u03bc", "u"}});
  absl::Duration duration;
  if (text.empty() || text[0] == '+' || text == "inf" || !absl::ParseDuration(ascii, &duration)) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(text), " is not a duration; write one such as 300s, 5m or 1h30m"));
  }
  if (duration > absl::Nanoseconds(std::numeric_limits<int64_t>::max())) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(text), " is longer than 292 years; write a shorter duration"));
  }
  return absl::Trunc(duration, absl::Nanoseconds(1));
}

std::string TimeText(absl::Time time) {
  // Several times faster than absl::FormatTime, and most messages hold a time.
  const absl::CivilSecond civil = absl::CivilSecond(1970) + absl::ToUnixSeconds(time);
  const auto two = [](int value) { return absl::Dec(value, absl::kZeroPad2); };
  return absl::StrCat(absl::Dec(civil.year(), absl::kZeroPad4), "-", two(civil.month()), "-",
                      two(civil.day()), "T", two(civil.hour()), ":", two(civil.minute()), ":",
                      two(civil.second()), "Z");
}

std::string DurationText(absl::Duration duration) { return InUnits(duration, kUnits); }

std::string GoDurationText(absl::Duration duration) {
  return InUnits(duration, absl::MakeConstSpan(kUnits).subspan(1));
}

}  // namespace kverdict
