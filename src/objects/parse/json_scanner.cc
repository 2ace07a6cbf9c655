#include "objects/parse/json_scanner.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "values/json_text.h"
#include "values/source_text.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

constexpr size_t kRunBytes = size_t{256} << 10;

constexpr uint64_t kEightSpaces = 0x2020202020202020;

// Eight bytes of text, the first in the lowest place.
uint64_t WordAt(const char* text) {
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

// How many bytes two words start with alike.
size_t CommonBytes(uint64_t a, uint64_t b) {
  return static_cast<size_t>(std::countr_zero(a ^ b)) / 8;
}

bool IsUtf8(absl::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

// Checks the grammar. Each method is false at the first error, with `at_` on it.
class Scanner {
 public:
  explicit Scanner(absl::string_view text) : text_(text) {}

  absl::StatusOr<std::vector<JsonValue>> Values() {
    std::vector<JsonValue> values;
    for (SkipSpace(); at_ < text_.size(); SkipSpace()) {
      if (!TopLevelValue(values.emplace_back())) {
        return ErrorAtLine(LineAt(text_, std::min(at_, text_.size() - 1)), problem_);
      }
    }
    return values;
  }

  bool IsAllUtf8() const { return IsUtf8(text_.substr(utf8_until_)); }

  std::optional<LongList> OnlyList() {
    JsonValue value;
    SkipSpace();
    if (!TopLevelValue(value) || value.runs.size() < 2) return std::nullopt;
    SkipSpace();
    if (at_ < text_.size()) return std::nullopt;
    return LongList{std::move(value), !has_unclear_keys_};
  }

 private:
  bool TopLevelValue(JsonValue& value) {
    const size_t start = at_;
    value.line = line_;
    if (!Value(0)) return false;
    value.text = Since(start);
    value.runs = std::exchange(runs_, {});
    return true;
  }

  absl::string_view Since(size_t start) const { return text_.substr(start, at_ - start); }
  char Peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool Take(char c) {
    if (Peek() != c) return false;
    ++at_;
    return true;
  }

  bool Take(absl::string_view word) {
    if (text_.substr(at_, word.size()) != word) return false;
    at_ += word.size();
    return true;
  }

  bool Fail(absl::string_view problem) {
    problem_ = std::string(problem);
    return false;
  }

  bool Expected(absl::string_view what) {
    if (at_ >= text_.size()) return Fail("invalid JSON: the text ends early; was it cut off?");
    if (Peek() == '/') return Fail("invalid JSON: it has no comments");
    const size_t before = text_.substr(0, at_).find_last_not_of(" \t\r\n");
    if ((Peek() == '}' || Peek() == ']') && before != absl::string_view::npos &&
        text_[before] == ',') {
      at_ = before;
      return Fail("invalid JSON: remove the comma after the last entry");
    }
    return Fail(absl::StrCat("invalid JSON: expected ", what));
  }

  ABSL_ATTRIBUTE_ALWAYS_INLINE void SkipSpace() {
    size_t at = at_;
    while (at < text_.size() && static_cast<unsigned char>(text_[at]) <= ' ') {
      const char c = text_[at];
      if (c != ' ' && c != '\n' && c != '\r' && c != '\t') break;
      ++at;
      if (c != '\n') continue;
      ++line_;
      at = EndOfIndentation(at);
    }
    at_ = at;
  }

  // Or a little before it, at the end of the text.
  size_t EndOfIndentation(size_t at) const {
    for (; at + sizeof(uint64_t) <= text_.size(); at += sizeof(uint64_t)) {
      const uint64_t word = WordAt(text_.data() + at);
      if (word != kEightSpaces) return at + CommonBytes(word, kEightSpaces);
    }
    return at;
  }

  // Whether the key `a` sorts before the later `b`. Near the end of the text it may deny that.
  bool InOrder(absl::string_view a, absl::string_view b) const {
    const auto readable = static_cast<size_t>(text_.data() + text_.size() - b.data());
    for (size_t at = 0; at < b.size() && at + sizeof(uint64_t) <= readable;
         at += sizeof(uint64_t)) {
      const uint64_t of_a = WordAt(a.data() + at);
      const uint64_t of_b = WordAt(b.data() + at);
      if (of_a == of_b) continue;
      // With its closing quote, no key is the start of another.
      at += CommonBytes(of_a, of_b);
      return at < b.size() && a[at] < b[at];
    }
    return false;
  }

  ABSL_ATTRIBUTE_ALWAYS_INLINE bool Value(size_t depth) {
    return Peek() == '"' ? String() : OtherValue(depth);
  }

  bool OtherValue(size_t depth) {
    const char first = Peek();
    if (first == '-' || absl::ascii_isdigit(first)) return Number();
    if (first != '{' && first != '[') {
      return Take("true") || Take("false") || Take("null") || Expected("a value");
    }
    if (depth == kMaxNesting) return Fail(kNestingExceeded);
    ++at_;
    SkipSpace();
    return first == '{' ? Take('}') || Members(depth + 1) : Take(']') || Items(depth + 1);
  }

  bool Items(size_t depth) {
    const bool of_list =
        depth == 1 || (depth == 2 && !keys_.empty() && keys_.back() == R"("items")");
    size_t run_start = at_;
    do {
      SkipSpace();
      if (of_list && Peek() == '{') item_lines_.push_back(line_);
      if (!Value(depth)) return false;
      SkipSpace();
      if (of_list && (at_ - run_start >= kRunBytes || Peek() == ']')) {
        runs_.push_back({Since(run_start), std::exchange(item_lines_, {})});
        run_start = at_ + 1;
        // While it is in the cache. After invalid bytes, all is left to IsAllUtf8.
        is_utf8_so_far_ = is_utf8_so_far_ && IsUtf8(Since(utf8_until_));
        if (is_utf8_so_far_) utf8_until_ = at_;
      }
    } while (Take(','));
    return Take(']') || Expected("a comma or ]");
  }

  bool Members(size_t depth) {
    const size_t first_key = keys_.size();
    bool in_order = true;  // As kubectl prints them, and then none can repeat.
    do {
      SkipSpace();
      const size_t start = at_;
      if (Peek() != '"') return Expected("a key in double quotes");
      const size_t escapes = escapes_;
      if (!String()) return false;
      if (escapes != escapes_) has_unclear_keys_ = true;
      if (in_order && keys_.size() > first_key) in_order = InOrder(keys_.back(), Since(start));
      keys_.push_back(Since(start));
      SkipSpace();
      if (!Take(':')) return Expected("a colon");
      SkipSpace();
      if (!Value(depth)) return false;
      SkipSpace();
    } while (Take(','));
    if (!Take('}')) return Expected("a comma or }");
    if (!in_order && !CheckDistinctKeys(first_key)) return false;
    keys_.erase(keys_.begin() + static_cast<ptrdiff_t>(first_key), keys_.end());
    return true;
  }

  bool CheckDistinctKeys(size_t first_key) {
    const auto first = keys_.begin() + static_cast<ptrdiff_t>(first_key);
    std::sort(first, keys_.end());
    if (std::adjacent_find(first, keys_.end()) == keys_.end()) return true;
    has_unclear_keys_ = true;
    const auto repeats = [](auto a, auto b) { return a == b && !IsRedacted(a); };
    const auto twice = std::adjacent_find(first, keys_.end(), repeats);
    if (twice == keys_.end()) return true;
    at_ = static_cast<size_t>(std::max(twice[0].data(), twice[1].data()) - text_.data());
    return Fail(absl::StrCat("the key ", Echo(*twice), " is given twice"));
  }

  ABSL_ATTRIBUTE_ALWAYS_INLINE bool String() {
    at_ = EndOfPlainJsonText(text_, at_ + 1);
    return Take('"') || RestOfEscapedString();
  }

  bool RestOfEscapedString() {
    do {
      if (!Take('\\')) {
        return Expected("a closing quote before the line break or control character");
      }
      if (!Escape()) return false;
      at_ = EndOfPlainJsonText(text_, at_);
    } while (!Take('"'));
    return true;
  }

  bool Escape() {
    ++escapes_;
    if (absl::StrContains("\"\\/bfnrt", Peek())) return Take(Peek());
    const std::optional<uint16_t> unit = TakeCodeUnit("u");
    if (!unit) return Expected("an escape such as \\n or \\u00e9 after the backslash");
    const bool whole = IsHighSurrogate(*unit) ? IsLowSurrogate(TakeCodeUnit("\\u").value_or(0))
                                              : !IsLowSurrogate(*unit);
    return whole || Fail("invalid JSON: a \\u escape is half of a UTF-16 pair");
  }

  std::optional<uint16_t> TakeCodeUnit(absl::string_view prefix) {
    if (!Take(prefix)) return std::nullopt;
    const absl::string_view digits = text_.substr(at_, 4);
    uint16_t unit = 0;
    const auto count = std::from_chars(digits.begin(), digits.end(), unit, 16).ptr - digits.begin();
    at_ += static_cast<size_t>(count);
    return count == 4 ? std::optional(unit) : std::nullopt;
  }

  bool Digits() {
    if (!absl::ascii_isdigit(Peek())) return Expected("a digit");
    while (absl::ascii_isdigit(Peek())) ++at_;
    return true;
  }

  bool Number() {
    const size_t start = at_;
    Take('-');
    if (!Take('0') && !Digits()) return false;
    if (Take('.') && !Digits()) return false;
    if (Take('e') || Take('E')) {
      if (!Take('+')) Take('-');
      if (!Digits()) return false;
    } else if (at_ - start <= std::numeric_limits<double>::max_exponent10) {
      return true;
    }
    double value = 0;
    return (absl::SimpleAtod(Since(start), &value) && std::isfinite(value)) ||
           Fail(absl::StrCat("the number ", Echo(Since(start)), " is too large"));
  }

  absl::string_view text_;
  size_t at_ = 0;
  std::vector<absl::string_view> keys_;  // Of the open objects.
  std::vector<JsonRun> runs_;
  std::vector<uint32_t> item_lines_;  // Of the run that is open.
  uint32_t line_ = 1;
  size_t escapes_ = 0;
  size_t utf8_until_ = 0;
  bool is_utf8_so_far_ = true;
  bool has_unclear_keys_ = false;
  std::string problem_;
};

}  // namespace

absl::StatusOr<std::vector<JsonValue>> SplitJson(absl::string_view text) {
  Scanner scanner(text);
  absl::StatusOr<std::vector<JsonValue>> values = scanner.Values();
  if (scanner.IsAllUtf8()) return values;
  size_t line = 1;
  for (const absl::string_view candidate : absl::StrSplit(text, '\n')) {
    if (!IsUtf8(candidate)) break;
    ++line;
  }
  return ErrorAtLine(line, "invalid UTF-8; save the file as plain UTF-8 text");
}

std::optional<LongList> SplitLongList(absl::string_view text) {
  // Spares the scan of the runs that a caller has already cut.
  constexpr size_t kLongBytes = 4 * kRunBytes;
  return text.size() < kLongBytes ? std::nullopt : Scanner(text).OnlyList();
}

absl::string_view JsonValue::before_runs() const {
  return text.substr(0, static_cast<size_t>(runs.front().text.data() - text.data()));
}

absl::string_view JsonValue::after_runs() const {
  const absl::string_view last = runs.back().text;
  return text.substr(static_cast<size_t>(last.data() - text.data()) + last.size());
}

std::string Padded(absl::string_view before, absl::string_view text, absl::string_view after) {
  std::string json;
  json.reserve(before.size() + text.size() + after.size() + simdjson::SIMDJSON_PADDING);
  absl::StrAppend(&json, before, text, after);
  return json;
}

}  // namespace kverdict::kube
