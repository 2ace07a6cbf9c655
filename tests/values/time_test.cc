#include "values/time.h"

#include <random>

#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "values/errors.h"
#include "values/sizing/weekly_window.h"

namespace kverdict {
namespace {

using google::protobuf::Duration;
using google::protobuf::Timestamp;

absl::Time At(absl::string_view text) { return ParseTime(text).value(); }

template <typename Message>
Message Parts(int64_t seconds, int32_t nanos) {
  Message message;
  message.set_seconds(seconds);
  message.set_nanos(nanos);
  return message;
}

TEST(Time, ReadsAndWritesAsAbseilDoes) {
  std::mt19937 random(3);
  for (int i = 0; i < 20000; ++i) {
    const int year = static_cast<int>(random() % 2 == 0 ? random() % 10000 : 1960 + random() % 150);
    const std::string text =
        absl::StrFormat("%04d-%02d-%02dT%02d:%02d:%02dZ", year, random() % 14, random() % 33,
                        random() % 25, random() % 61, random() % 60);
    absl::Time expected;
    const bool valid = absl::ParseTime(absl::RFC3339_full, text, &expected, nullptr);
    ASSERT_EQ(ParseTime(text).ok(), valid) << text;
    if (!valid) continue;
    ASSERT_EQ(At(text), expected) << text;
    ASSERT_EQ(TimeText(expected), text);
  }
}

TEST(Time, ReadsOnlyRfc3339) {
  EXPECT_EQ(At("2026-03-10T14:00:00.5+02:00"), At("2026-03-10T12:00:00Z") + absl::Seconds(0.5));
  for (const char* text :
       {"", "infinite-future", "2026-03-10", "2026-03-10 12:00:00Z", "2026-03-10T12:00:00",
        " 2026-03-10T12:00:00Z", "2026-02-30T12:00:00Z", "2026-03-10T23:59:60Z",
        "2026-03-10T12:00:00.Z", "2026-03-10T12:00:00+0200"}) {
    EXPECT_FALSE(ParseTime(text).ok()) << text;
  }
}

TEST(Time, ZeroValuesAreUnset) {
  EXPECT_EQ(ToTime(Timestamp()), std::nullopt);
  EXPECT_EQ(ToTime(Parts<Timestamp>(-62135596800, 0)), std::nullopt);
  EXPECT_EQ(ToTime(Parts<Timestamp>(0, 1)), absl::FromUnixNanos(1));
  EXPECT_EQ(FieldOf(RequireNow(Timestamp()).status()), "now");
}

TEST(Time, KnowsWhatTheWireTypesAllow) {
  EXPECT_TRUE(IsValid(Parts<Timestamp>(253402300799, 999999999)));
  EXPECT_FALSE(IsValid(Parts<Timestamp>(253402300800, 0)));
  EXPECT_FALSE(IsValid(Parts<Timestamp>(1, -1)));
  EXPECT_TRUE(IsValid(Parts<Duration>(-1, -1)));
  EXPECT_FALSE(IsValid(Parts<Duration>(1, -1)));
  EXPECT_FALSE(IsValid(Parts<Duration>(315576000001, 0)));
}

TEST(Time, WritesOnlyWhatTheWireTypesAllow) {
  Timestamp timestamp;
  SetTimestamp(At("9999-12-31T23:59:59Z") + absl::Hours(1), timestamp);
  EXPECT_EQ(timestamp.seconds(), 253402300799);
  Duration duration;
  SetDuration(absl::InfiniteDuration(), duration);
  EXPECT_EQ(duration.seconds(), 315576000000);
  SetDuration(absl::Milliseconds(1500), duration);
  EXPECT_EQ(ToDuration(duration), absl::Milliseconds(1500));
}

TEST(Time, ReadsGoDurations) {
  EXPECT_EQ(ParseGoDuration("0").value(), absl::ZeroDuration());
  EXPECT_EQ(ParseGoDuration("1h30m").value(), absl::Minutes(90));
  EXPECT_EQ(ParseGoDuration("1.5m").value(), absl::Seconds(90));
  EXPECT_EQ(ParseGoDuration("2\u00b5s5ns").value(), absl::Nanoseconds(2005));
  for (const char* text : {"", "5", "inf", "-1s", "+1s", "1d", "1 s", "s", "2562048h"}) {
    EXPECT_FALSE(ParseGoDuration(text).ok()) << text;
  }
}

TEST(Time, PrintsForPeople) {
  EXPECT_EQ(TimeText(At("2026-03-01T01:02:03.9+01:00")), "2026-03-01T00:02:03Z");
  EXPECT_EQ(DurationText(absl::ZeroDuration()), "0s");
  EXPECT_EQ(DurationText(absl::Milliseconds(1500)), "1.5s");
  EXPECT_EQ(DurationText(absl::Seconds(301)), "5m1s");
  EXPECT_EQ(DurationText(absl::Hours(76)), "3d4h");
  EXPECT_EQ(DurationText(absl::Hours(24) + absl::Milliseconds(500)), "1d");
  EXPECT_EQ(GoDurationText(absl::Hours(76) + absl::Seconds(1)), "76h0m1s");
  EXPECT_EQ(DurationText(absl::Hours(3) + absl::Seconds(46)), "3h0m46s");
  EXPECT_EQ(DurationText(absl::Hours(24) + absl::Minutes(5)), "1d0h5m");
}

TEST(WeeklyWindow, IncludesItsLastMinuteAndWrapsAroundTheWeek) {
  WeeklyWindow window;
  EXPECT_EQ(window.NextOpen(At("2026-03-08T22:00:00Z")), std::nullopt);
  ASSERT_TRUE(window.Open(absl::Weekday::sunday, "22:00-02:00").ok());
  EXPECT_FALSE(window.Contains(At("2026-03-08T21:59:59Z")));
  EXPECT_TRUE(window.Contains(At("2026-03-08T22:00:00Z")));
  EXPECT_TRUE(window.Contains(At("2026-03-09T02:00:59Z")));
  EXPECT_EQ(window.NextOpen(At("2026-03-09T02:01:00Z")), At("2026-03-15T22:00:00Z"));
}

TEST(WeeklyWindow, RefusesOtherForms) {
  for (const char* text :
       {"", "10:00", "9:00-10:00", "10:00-24:00", "10:60-11:00", "10:00 - 11:00"}) {
    EXPECT_FALSE(WeeklyWindow().Open(absl::Weekday::monday, text).ok()) << text;
  }
}

TEST(WeeklyWindow, IsTheUnionOfItsRanges) {
  const absl::Time monday = At("2026-03-09T00:00:00Z");
  std::mt19937 random(2);
  WeeklyWindow window;
  std::vector<bool> open(size_t{7} * 24);
  for (int range = 0; range < 12; ++range) {
    const int day = static_cast<int>(random() % 7);
    const int start = static_cast<int>(random() % 24);
    const int hours = static_cast<int>(random() % 20);
    const std::string text = absl::StrFormat("%02d:00-%02d:00", start, (start + hours) % 24);
    ASSERT_TRUE(window.Open(static_cast<absl::Weekday>(day), text).ok());
    for (int hour = 0; hour <= hours; ++hour) open[(day * 24 + start + hour) % open.size()] = true;
    for (size_t hour = 0; hour < open.size(); ++hour) {
      ASSERT_EQ(window.Contains(monday + absl::Hours(hour)), open[hour]) << hour;
    }
  }
}

TEST(WeeklyWindow, WeeksStartOnMonday) {
  EXPECT_EQ(StartOfWeek(At("2026-03-15T23:59:59Z")), At("2026-03-09T00:00:00Z"));
  EXPECT_EQ(StartOfWeek(At("2026-03-16T00:00:00Z")), At("2026-03-16T00:00:00Z"));
  EXPECT_EQ(StartOfDay(At("2026-03-15T23:59:59Z")), At("2026-03-15T00:00:00Z"));
}

}  // namespace
}  // namespace kverdict
