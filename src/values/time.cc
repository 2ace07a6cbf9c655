#include "values/time.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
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
constexpr int kSecondsPerDay = 86400;
// How Kubernetes writes every time.
constexpr absl::string_view kUtcSecond = "0000-00-00T00:00:00Z";

// Whether `text` is `shape` with a digit for each 0.
bool HasShape(absl::string_view text, absl::string_view shape) {
  return std::equal(text.begin(), text.end(), shape.begin(), shape.end(), [](char c, char want) {
    return want == '0' ? c >= '0' && c <= '9' : c == want;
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

// Many times faster than absl::ParseTime. Nothing for another form, or a field out of range.
std::optional<absl::Time> ReadUtcSecond(absl::string_view text) {
  if (!HasShape(text, kUtcSecond)) return std::nullopt;
  const auto two = [text](size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); };
  const auto date = std::chrono::year(two(0) * 100 + two(2)) / two(5) / two(8);
  if (!date.ok() || two(11) > 23 || two(14) > 59 || two(17) > 59) return std::nullopt;
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const int second = (two(11) * 60 + two(14)) * 60 + two(17);
  return absl::FromUnixSeconds(days * kSecondsPerDay + second);
}

// Many times faster than absl::FormatTime, and most messages hold a time. From 1970 to 9999.
std::string WriteUtcSecond(int64_t seconds) {
  const std::chrono::year_month_day date =
      std::chrono::sys_days(std::chrono::days(seconds / kSecondsPerDay));
  const auto year = static_cast<unsigned>(static_cast<int>(date.year()));
  const auto second = static_cast<unsigned>(seconds % kSecondsPerDay);
  std::string text(kUtcSecond);
  const auto two = [digits = text.data()](size_t at, unsigned value) {
    digits[at] = static_cast<char>('0' + value / 10);
    digits[at + 1] = static_cast<char>('0' + value % 10);
  };
  two(0, year / 100);
  two(2, year % 100);
  two(5, static_cast<unsigned>(date.month()));
  two(8, static_cast<unsigned>(date.day()));
  two(11, second / 3600);
  two(14, second / 60 % 60);
  two(17, second % 60);
  return text;
}

using Unit = std::pair<int64_t, char>;
constexpr std::array<Unit, 4> kUnits = {{{kSecondsPerDay, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}};

// No unit between the first and the last is left out, as `3h46s` would be read as 3:46.
std::string InUnits(absl::Duration duration, absl::Span<const Unit> units) {
  if (duration == absl::ZeroDuration()) return "0s";
  if (duration < absl::Minutes(1)) return absl::FormatDuration(duration);
  constexpr size_t kMaxNumberBytes = 19;
  std::array<char, (kMaxNumberBytes + 1) * kUnits.size()> text;
  char* end = text.data();
  int64_t left = absl::ToInt64Seconds(duration);
  for (const auto& [seconds, suffix] : units) {
    if (left == 0) break;
    if (left < seconds && end == text.data()) continue;
    end = std::to_chars(end, end + kMaxNumberBytes, left / seconds).ptr;
    *end++ = suffix;
    left %= seconds;
  }
  return {text.data(), end};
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
  const absl::Duration whole = absl::Seconds(duration.seconds());
  return duration.nanos() == 0 ? whole : whole + absl::Nanoseconds(duration.nanos());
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
  if (const std::optional<absl::Time> time = ReadUtcSecond(text)) return *time;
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
  const int64_t seconds = absl::ToUnixSeconds(time);
  if (seconds >= 0 && seconds <= kLastSecond) return WriteUtcSecond(seconds);
  const absl::CivilSecond civil = absl::CivilSecond(1970) + seconds;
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
