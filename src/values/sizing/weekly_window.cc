#include "values/sizing/weekly_window.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict {
namespace {

constexpr int kMinutesPerDay = 24 * 60;
constexpr int kMinutesPerWeek = 7 * kMinutesPerDay;
constexpr absl::Time kAMonday = absl::FromUnixSeconds(int64_t{4} * 24 * 3600);  // 1970-01-05

std::optional<int> ParseMinuteOfDay(absl::string_view text) {
  if (text.size() != 5 || text[2] != ':') return std::nullopt;
  for (const int i : {0, 1, 3, 4}) {
    if (!absl::ascii_isdigit(text[i])) return std::nullopt;
  }
  const int hour = (text[0] - '0') * 10 + (text[1] - '0');
  const int minute = (text[3] - '0') * 10 + (text[4] - '0');
  if (hour > 23 || minute > 59) return std::nullopt;
  return hour * 60 + minute;
}

}  // namespace

absl::Status WeeklyWindow::Open(absl::Weekday day, absl::string_view range) {
  const size_t dash = range.find('-');
  const std::optional<int> start = ParseMinuteOfDay(range.substr(0, dash));
  const std::optional<int> end = ParseMinuteOfDay(range.substr(dash + 1));
  if (dash == absl::string_view::npos || !start || !end) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(range), " is not a window; write HH:MM-HH:MM, from 00:00 to 23:59, in UTC"));
  }
  static_assert(static_cast<int>(absl::Weekday::monday) == 0);
  const int midnight = static_cast<int>(day) * kMinutesPerDay;
  const int last = midnight + *end + (*end < *start ? kMinutesPerDay : 0);
  OpenMinutes(midnight + *start, std::min(last, kMinutesPerWeek - 1));
  if (last >= kMinutesPerWeek) OpenMinutes(0, last - kMinutesPerWeek);
  return absl::OkStatus();
}

bool WeeklyWindow::Contains(absl::Time time) const { return NextOpen(time) == time; }

std::optional<absl::Time> WeeklyWindow::NextOpen(absl::Time time) const {
  if (first_by_last_.empty()) return std::nullopt;
  const absl::Time monday = StartOfWeek(time);
  const auto run =
      first_by_last_.lower_bound(static_cast<int>(absl::ToInt64Minutes(time - monday)));
  const int opening =
      run != first_by_last_.end() ? run->second : kMinutesPerWeek + first_by_last_.begin()->second;
  return std::max(time, monday + absl::Minutes(opening));
}

void WeeklyWindow::OpenMinutes(int first, int last) {
  auto run = first_by_last_.lower_bound(first);
  while (run != first_by_last_.end() && run->second <= last) {
    first = std::min(first, run->second);
    last = std::max(last, run->first);
    run = first_by_last_.erase(run);
  }
  first_by_last_.emplace(last, first);
}

absl::Time StartOfDay(absl::Time time) {
  return kAMonday + absl::Floor(time - kAMonday, absl::Minutes(kMinutesPerDay));
}

absl::Time StartOfWeek(absl::Time time) {
  return kAMonday + absl::Floor(time - kAMonday, absl::Minutes(kMinutesPerWeek));
}

}  // namespace kverdict
