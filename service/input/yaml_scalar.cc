#include "input/yaml_scalar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

bool IsAnyOf(absl::string_view text, std::initializer_list<absl::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

std::optional<absl::string_view> Keyword(absl::string_view text) {
  if (text.size() > 5) return std::nullopt;
  if (IsAnyOf(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})) {
    return "true";
  }
  if (IsAnyOf(text, {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"})) {
    return "false";
  }
  if (IsAnyOf(text, {"", "~", "null", "Null", "NULL"})) return "null";
  return std::nullopt;
}

int ConsumeBase(absl::string_view& digits) {
  if (absl::ConsumePrefix(&digits, "0x") || absl::ConsumePrefix(&digits, "0X")) return 16;
  if (absl::ConsumePrefix(&digits, "0o") || absl::ConsumePrefix(&digits, "0O")) return 8;
  if (absl::ConsumePrefix(&digits, "0b") || absl::ConsumePrefix(&digits, "0B")) return 2;
  return digits.front() == '0' ? 8 : 10;
}

bool AppendInteger(bool negative, absl::string_view digits, std::string& json) {
  const int base = ConsumeBase(digits);
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  if (error != std::errc() || end != digits.end()) return false;
  if (negative && magnitude > (uint64_t{1} << 63)) return false;
  absl::StrAppend(&json, negative && magnitude != 0 ? "-" : "", magnitude);
  return true;
}

bool AppendFloat(bool negative, absl::string_view digits, std::string& json) {
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) return false;
  // Whole numbers lose their fraction, so `replicas: 3.0` is an integer, as it is to kubectl.
  const bool whole = value == std::floor(value) && value < 9e18;
  std::array<char, 32> text{};
  const auto written = std::to_chars(text.begin(), text.end(), negative ? -value : value,
                                     whole ? std::chars_format::fixed : std::chars_format::general);
  json.append(text.begin(), written.ptr);
  return true;
}

// `text` has lost its sign.
bool AppendNumber(bool negative, absl::string_view text, std::string& json) {
  if (text.empty() || !(absl::ascii_isdigit(text.front()) || text.front() == '.')) return false;
  std::string joined;
  if (text.find('_') != absl::string_view::npos) {
    joined.assign(text.data(), text.size());
    std::erase(joined, '_');
    text = joined;
  }
  return AppendInteger(negative, text, json) || AppendFloat(negative, text, json);
}

}  // namespace

bool AppendPlainScalar(absl::string_view text, std::string& json) {
  if (const std::optional<absl::string_view> keyword = Keyword(text)) {
    json.append(keyword->data(), keyword->size());
    return true;
  }
  const bool negative = text.front() == '-';
  const absl::string_view magnitude = negative || text.front() == '+' ? text.substr(1) : text;
  if (magnitude.size() == 4 &&
      IsAnyOf(magnitude, {".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"})) {
    return false;
  }
  if (!AppendNumber(negative, magnitude, json)) AppendJsonString(json, text);
  return true;
}

}  // namespace kverdict::cli
