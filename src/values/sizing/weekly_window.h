#pragma once

#include <map>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"

namespace kverdict {

// The minutes of the week, in UTC, during which a maintenance window is open. At first, none.
class WeeklyWindow {
 public:
  // Opens `HH:MM-HH:MM` on `day`. The end minute is included, and an end before the start is on the
  // next day.
  absl::Status Open(absl::Weekday day, absl::string_view range);

  bool Contains(absl::Time time) const;

  // `time` itself if the window is open then, else the next opening. Nothing if it never opens.
  std::optional<absl::Time> NextOpen(absl::Time time) const;

 private:
  void OpenMinutes(int first, int last);

  // Disjoint runs of minutes since Monday 00:00, from the last minute of each to its first.
  std::map<int, int> first_by_last_;
};

// 00:00 UTC of the day, and of the Monday of the week, that holds `time`.
absl::Time StartOfDay(absl::Time time);
absl::Time StartOfWeek(absl::Time time);

}  // namespace kverdict
