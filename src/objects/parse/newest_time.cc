#include "objects/parse/newest_time.h"

#include <algorithm>
#include <string_view>

#include "objects/parse/reducer.h"
#include "values/time.h"

namespace kverdict::kube {
namespace {

// Not `deletionTimestamp`: a Pod's lies ahead by its grace period.
bool IsTimeKey(std::string_view key) {
  return key == "creationTimestamp" || key == "eventTime" || key == "lastHeartbeatTime" ||
         key == "lastProbeTime" || key == "lastTimestamp" || key == "lastTransitionTime" ||
         key == "lastUpdated" || key == "lastUpdateTime" || key == "time" || key == "timestamp";
}

bool IsKeyAboveTimes(std::string_view key) {
  return key == "conditions" || key == "lastOperation" || key == "managedFields" ||
         key == "metadata" || key == "status";
}

}  // namespace

void NewestTime::Observe(simdjson::dom::object object) {
  for (const auto [key, value] : object) {
    if (value.is_string()) {
      if (IsTimeKey(key)) ObserveText(ToAbsl(value.get_string().value_unsafe()));
    } else if (!IsKeyAboveTimes(key)) {
      continue;
    } else if (value.is_object()) {
      Observe(value.get_object().value_unsafe());
    } else if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
      for (const simdjson::dom::element item : items) {
        if (item.is_object()) Observe(item.get_object().value_unsafe());
      }
    }
  }
}

void NewestTime::ObserveText(absl::string_view text) {
  // Times in the usual form sort as text, which spares parsing nearly all of them.
  if (text.size() == text_.size() && text <= text_) return;
  const absl::StatusOr<absl::Time> time = ParseTime(text);
  if (!time.ok() || *time <= time_.value_or(absl::UnixEpoch())) return;
  if (*time > latest_possible_) {
    impossible_time_ = std::max(impossible_time_, std::optional(*time));
    return;
  }
  time_ = *time;
  text_ = TimeText(*time);
}

}  // namespace kverdict::kube
