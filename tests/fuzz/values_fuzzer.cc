// The value parsers: whatever they accept is in range, and reads back from what is printed for it.

#include "fuzz/require.h"
#include "values/int_or_percent.h"
#include "values/quantity.h"
#include "values/sizing/weekly_window.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::fuzz {
namespace {

void CheckQuantity(absl::string_view text, Scale scale) {
  const absl::StatusOr<int64_t> count = ParseQuantity(text, scale);
  if (!count.ok()) return;
  Require(*count >= 0 && *count <= kMaxQuantity, "a quantity is in range");
  Require(ParseQuantity(QuantityText(*count, scale), scale) == count, "a quantity reads back");
}

void CheckTime(absl::string_view text) {
  const absl::StatusOr<absl::Time> time = ParseTime(text);
  if (!time.ok()) return;
  google::protobuf::Timestamp timestamp;
  SetTimestamp(*time, timestamp);
  Require(IsValid(timestamp), "a time fits a Timestamp");
  const absl::Time second = absl::FromUnixSeconds(timestamp.seconds());
  Require(ParseTime(TimeText(second)).value_or(absl::InfinitePast()) == second, "it reads back");
}

void CheckWindow(absl::string_view text) {
  WeeklyWindow window;
  if (!window.Open(absl::Weekday::sunday, text).ok()) return;
  const absl::Time now = absl::FromUnixSeconds(1773144000);
  const absl::Time open = window.NextOpen(now).value();
  Require(window.Contains(open) && open >= now && open < now + absl::Hours(7 * 24),
          "a window opens within a week");
}

void Check(absl::string_view text) {
  CheckQuantity(text, Scale::kMilli);
  CheckQuantity(text, Scale::kOne);
  CheckTime(text);
  CheckWindow(text);
  if (const auto duration = ParseGoDuration(text); duration.ok()) {
    Require(*duration >= absl::ZeroDuration() && *duration != absl::InfiniteDuration(),
            "a duration is in range");
  }
  if (const auto share = ParseIntOrPercent(text); share.ok()) {
    Require(share->RoundedUp(INT32_MAX) - share->RoundedDown(INT32_MAX) <= 1, "rounding is by one");
  }
  Require(Echo(text).size() <= kMaxEchoBytes, "an echo is short");
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kverdict::fuzz::Check(kverdict::fuzz::AsText(data, size));
  return 0;
}
