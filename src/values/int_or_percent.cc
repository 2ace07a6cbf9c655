#include "values/int_or_percent.h"

#include <charconv>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "values/text.h"

namespace kverdict {

int64_t IntOrPercent::RoundedDown(int32_t total) const {
  return percent ? int64_t{value} * total / 100 : value;
}

int64_t IntOrPercent::RoundedUp(int32_t total) const {
  return percent ? (int64_t{value} * total + 99) / 100 : value;
}

absl::StatusOr<IntOrPercent> ParseIntOrPercent(absl::string_view text) {
  IntOrPercent parsed;
  absl::string_view number = text;
  parsed.percent = absl::ConsumeSuffix(&number, "%");
  // Go takes a plus sign, and from_chars does not.
  if (!absl::StartsWith(number, "+-")) absl::ConsumePrefix(&number, "+");
  const auto [end, error] = std::from_chars(number.begin(), number.end(), parsed.value);
  if (error == std::errc::invalid_argument || end != number.end() ||
      (parsed.percent && absl::StartsWith(number, "-"))) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(text), " is neither a whole number nor a percentage; write one such as 3 or 40%"));
  }
  if (error == std::errc::result_out_of_range) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(text), " does not fit 32 bits; write at most 2147483647"));
  }
  return parsed;
}

}  // namespace kverdict
