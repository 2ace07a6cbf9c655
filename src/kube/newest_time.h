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
  void Observe(simdjson::dom::object object);
  std::optional<absl::Time> time() const { return time_; }

 private:
  void ObserveText(absl::string_view text);

  std::optional<absl::Time> time_;
  std::string text_;  // `time_` in UTC, to the second.
};

}  // namespace kverdict::kube
