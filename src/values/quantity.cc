#include "values/quantity.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

#include "absl/base/attributes.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "values/text.h"

namespace kverdict {
namespace {

constexpr std::array<absl::string_view, 10> kDecimalSuffixes = {"n", "u", "m", "",  "k",
                                                                "M", "G", "T", "P", "E"};
constexpr std::array<absl::string_view, 7> kBinarySuffixes = {"",   "Ki", "Mi", "Gi",
                                                              "Ti", "Pi", "Ei"};
constexpr size_t kMilliSuffix = 2;
constexpr size_t kNoSuffix = 3;

// Beyond the length of any text, so stopping an exponent here changes no result.
constexpr int64_t kMaxExponent = int64_t{1} << 40;

struct Multiplier {
  int64_t power_of_ten = 0;
  int power_of_two = 0;
};

absl::string_view ConsumeDigits(absl::string_view& text) {
  size_t count = 0;
  while (count < text.size() && absl::ascii_isdigit(text[count])) ++count;
  const absl::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool ConsumeSignIsMinus(absl::string_view& text) {
  return !absl::ConsumePrefix(&text, "+") && absl::ConsumePrefix(&text, "-");
}

std::optional<Multiplier> ParseSuffix(absl::string_view suffix) {
  if (suffix.empty()) return Multiplier{};
  for (size_t i = 0; suffix.size() == 1 && i < kDecimalSuffixes.size(); ++i) {
    if (i == kNoSuffix || suffix[0] != kDecimalSuffixes[i][0]) continue;
    return Multiplier{3 * static_cast<int64_t>(i) - 9, 0};
  }
  for (size_t i = 1; suffix.size() == 2 && suffix[1] == 'i' && i < kBinarySuffixes.size(); ++i) {
    if (suffix[0] == kBinarySuffixes[i][0]) return Multiplier{0, 10 * static_cast<int>(i)};
  }
  if (!absl::ConsumePrefix(&suffix, "e") && !absl::ConsumePrefix(&suffix, "E")) return std::nullopt;
  const bool negative = ConsumeSignIsMinus(suffix);
  const absl::string_view digits = ConsumeDigits(suffix);
  if (digits.empty() || !suffix.empty()) return std::nullopt;
  int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), kMaxExponent);
  return Multiplier{negative ? -exponent : exponent, 0};
}

// ceil(whole.fraction × multiplier), or kMaxQuantity + 1 for anything larger. Long multiplication
// keeps it exact however many digits there are.
int64_t RoundUp(absl::string_view whole, absl::string_view fraction, Multiplier multiplier) {
  absl::InlinedVector<uint8_t, 48> digits;  // Least significant first.
  uint64_t carry = 0;                       // Stays below 10 × 2^60.
  for (const absl::string_view part : {fraction, whole}) {
    for (auto digit = part.rbegin(); digit != part.rend(); ++digit) {
      carry += static_cast<uint64_t>(*digit - '0') << multiplier.power_of_two;
      digits.push_back(static_cast<uint8_t>(carry % 10));
      carry /= 10;
    }
  }
  for (; carry > 0; carry /= 10) digits.push_back(static_cast<uint8_t>(carry % 10));

  constexpr int64_t kTooLarge = kMaxQuantity + 1;
  const int64_t last_place = multiplier.power_of_ten - static_cast<int64_t>(fraction.size());
  int64_t count = 0;
  bool remainder = false;
  for (size_t i = digits.size(); i-- > 0;) {
    if (last_place + static_cast<int64_t>(i) >= 0) {
      count = std::min(count * 10 + digits[i], kTooLarge);
    } else {
      remainder = remainder || digits[i] != 0;
    }
  }
  for (int64_t i = 0; i < last_place && count > 0 && count < kTooLarge; ++i) count *= 10;
  return std::min(count + (remainder ? 1 : 0), kTooLarge);
}

// A count as a multiple of its largest suffix.
struct Written {
  static Written InDecimal(uint64_t count, size_t suffix) {
    for (; count % 1000 == 0 && suffix + 1 < kDecimalSuffixes.size(); ++suffix) count /= 1000;
    return {count, kDecimalSuffixes[suffix]};
  }

  static Written InBinary(uint64_t count) {
    const size_t suffix = static_cast<size_t>(std::countr_zero(count)) / 10;
    return {count >> (10 * suffix), kBinarySuffixes[suffix]};
  }

  std::string Text(bool negative) const {
    std::array<char, 24> text = {'-'};
    char* end = std::to_chars(&text[negative ? 1 : 0], &text[21], number).ptr;
    if (!suffix.empty()) *end++ = suffix[0];
    if (suffix.size() > 1) *end++ = suffix[1];
    return {text.data(), end};
  }

  size_t size() const {
    size_t size = suffix.size();
    for (uint64_t rest = number; rest > 0; rest /= 10) ++size;
    return size;
  }

  uint64_t number;
  absl::string_view suffix;  // Of at most two letters.
};

absl::Status Refuse(absl::string_view text, absl::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat(Quoted(text), problem));
}

// Not inlined, so that the usual case saves no registers for it.
ABSL_ATTRIBUTE_NOINLINE absl::StatusOr<int64_t> ParseAny(absl::string_view text, Scale scale,
                                                         AboveMax above_max) {
  absl::string_view rest = text;
  const bool negative = ConsumeSignIsMinus(rest);
  const absl::string_view whole = ConsumeDigits(rest);
  const absl::string_view fraction = absl::ConsumePrefix(&rest, ".") ? ConsumeDigits(rest) : "";
  std::optional<Multiplier> multiplier = ParseSuffix(rest);
  if (!multiplier || (whole.empty() && fraction.empty())) {
    return Refuse(text, " is not a quantity; write one such as 250m, 2 or 512Mi");
  }
  if (scale == Scale::kMilli) multiplier->power_of_ten += 3;
  const int64_t count = RoundUp(whole, fraction, *multiplier);
  if (negative && count > 0) return Refuse(text, " is negative; write 0 or more");
  if (count > kMaxQuantity && above_max == AboveMax::kRefuse) {
    return Refuse(text, " is above 2^53 millicores or bytes; write a smaller quantity");
  }
  return std::min(count, kMaxQuantity);
}

}  // namespace

absl::StatusOr<int64_t> ParseQuantity(absl::string_view text, Scale scale, AboveMax above_max) {
  if (const int64_t count = UsualQuantity(text, scale); count >= 0) return count;
  return ParseAny(text, scale, above_max);
}

std::string QuantityText(int64_t count, Scale scale) {
  if (count == 0) return "0";
  const uint64_t magnitude = count < 0 ? -static_cast<uint64_t>(count) : count;
  Written written = scale == Scale::kMilli ? Written::InDecimal(magnitude, kMilliSuffix)
                                           : Written::InBinary(magnitude);
  if (scale == Scale::kOne && magnitude % 1000 == 0) {
    const Written decimal = Written::InDecimal(magnitude, kNoSuffix);
    if (decimal.size() < written.size()) written = decimal;
  }
  return written.Text(count < 0);
}

}  // namespace kverdict
