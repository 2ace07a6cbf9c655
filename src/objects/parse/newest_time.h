#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "simdjson.h"

namespace kverdict::kube {

// The latest time that objects record of their own past, which is about when they were exported.
class NewestTime {
 public:
  explicit NewestTime(absl::Time latest_possible) : latest_possible_(latest_possible) {}

  void Observe(simdjson::dom::object object);
  std::optional<absl::Time> time() const { return time_; }
  // The latest of those past `latest_possible`, which `time` leaves out.
  std::optional<absl::Time> impossible_time() const { return impossible_time_; }

 private:
  void ObserveText(absl::string_view text);

  absl::Time latest_possible_;
  std::optional<absl::Time> impossible_time_;
  std::optional<absl::Time> time_;
  std::string text_;  // `time_` in UTC, to the second.
};

}  // namespace kverdict::kube
