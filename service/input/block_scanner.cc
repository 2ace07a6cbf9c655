#include "input/block_scanner.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "input/encoding.h"
#include "values/source_text.h"

namespace kverdict::cli {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

// libyaml looks no further than 1,024 characters for the colon after a key.
constexpr size_t kMaxKeyBytes = 1000;

bool IsPrintableAsciiOrLf(char c) { return (c >= ' ' && c <= '~') || c == '\n'; }

// `text` is valid UTF-8, or its end.
bool StartsOrdinarily(absl::string_view text) {
  switch (static_cast<unsigned char>(text.front())) {
    case '\r':
      return absl::StartsWith(text, "\r\n");
    case 0xC2:  // U+0080 to U+009F are control characters.
      return static_cast<unsigned char>(text[1]) >= 0xA0;
    case 0xE2:
      return !absl::StartsWith(text, "\u2028") && !absl::StartsWith(text, "\u2029");
    case 0xEF:
      return !absl::StartsWith(text, "\uFEFF") && text.substr(0, 3) < "\xEF\xBF\xBE";
    default:
      return IsPrintableAsciiOrLf(text.front()) || static_cast<unsigned char>(text.front()) >= 0x80;
  }
}

absl::string_view WithoutTrailingSpaces(absl::string_view text) {
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  return text;
}

bool IsDocumentMarker(absl::string_view line) {
  return (absl::StartsWith(line, "---") || absl::StartsWith(line, "...")) &&
         (line.size() == 3 || line[3] == ' ');
}

// What a backslash and `letter` stand for, unless digits follow.
std::optional<char32_t> NamedEscape(char letter) {
  constexpr absl::string_view kLetters = "n\"\\ tr/0abvfeN_LP";
  constexpr std::u32string_view kCodes(U"\n\"\\ \t\r/\0\a\b\v\f\x1B\x85\xA0\x2028\x2029",
                                       kLetters.size());
  const size_t found = kLetters.find(letter);
  return found == kNowhere ? std::nullopt : std::optional(kCodes[found]);
}

}  // namespace

bool HasOnlyOrdinaryCharacters(absl::string_view yaml) {
  if (!simdjson::validate_utf8(yaml.data(), yaml.size())) return false;
  // A loop of fixed length without an exit is one that compilers vectorize.
  constexpr size_t kBlock = 64;
  for (size_t start = 0; start < yaml.size(); start += kBlock) {
    if (start + kBlock <= yaml.size()) {
      const char* const block = yaml.data() + start;
      uint8_t others = 0;
      for (size_t i = 0; i < kBlock; ++i) others |= IsPrintableAsciiOrLf(block[i]) ? 0 : 1;
      if (others == 0) continue;
    }
    for (size_t at = start; at < std::min(start + kBlock, yaml.size()); ++at) {
      if (!IsPrintableAsciiOrLf(yaml[at]) && !StartsOrdinarily(yaml.substr(at))) return false;
    }
  }
  return true;
}

BlockScanner::BlockScanner(absl::string_view yaml) : later_lines_(yaml) {
  NextLine();
  SkipComments();
}

void BlockScanner::Skip(size_t bytes) {
  rest_.remove_prefix(bytes);
  column_ += static_cast<Column>(bytes);
}

void BlockScanner::SkipSpaces() {
  size_t spaces = 0;
  while (spaces < rest_.size() && rest_[spaces] == ' ') ++spaces;
  Skip(spaces);
}

void BlockScanner::NextLine() {
  ++line_;
  const bool ended = later_lines_.empty();
  rest_ = later_lines_.substr(0, later_lines_.find('\n'));
  has_break_ = rest_.size() < later_lines_.size();
  later_lines_.remove_prefix(rest_.size() + (has_break_ ? 1 : 0));
  if (!rest_.empty() && rest_.back() == '\r') rest_.remove_suffix(1);
  column_ = ended || IsDocumentMarker(rest_) ? kOutside : 0;
  SkipSpaces();
}

// Returns how many empty lines lie between.
size_t BlockScanner::NextFilledLine() {
  size_t empty_lines = 0;
  for (NextLine(); AtLineEnd(); NextLine()) ++empty_lines;
  return empty_lines;
}

void BlockScanner::SkipComments() {
  while (column_ != kOutside && (rest_.empty() || rest_.front() == '#')) NextLine();
}

bool BlockScanner::Take(char indicator) {
  if (!At(indicator)) return false;
  Skip(1);
  return true;
}

bool BlockScanner::TakeLast(absl::string_view word) {
  if (!absl::StartsWith(rest_, word)) return false;
  const size_t next = rest_.find_first_not_of(' ', word.size());
  if (next != kNowhere && (next == word.size() || rest_[next] != '#')) return false;
  NextLine();
  SkipComments();
  return true;
}

bool BlockScanner::EndLine() {
  if (TakeLast("")) return true;
  SkipSpaces();
  return false;
}

void BlockScanner::Fold(size_t empty_lines) {
  text_.append(std::max<size_t>(empty_lines, 1), empty_lines == 0 ? ' ' : '\n');
}

std::optional<BlockScanner::Scalar> BlockScanner::TakeScalar(Column parent) {
  if (rest_.empty()) return std::nullopt;
  switch (rest_.front()) {
    case '"':
    case '\'':
      return TakeQuoted(parent);
    case '|':
      return TakeLiteral(parent);
    case '-':
    case '?':
    case ':':
      return At(rest_.front()) ? std::nullopt : TakePlain(parent);
      // clang-format off
    case ',': case '[': case ']': case '{': case '}': case '#':
    case '&': case '*': case '!': case '>': case '%': case '@': case '`':
      // clang-format on
      return std::nullopt;
    default:
      return TakePlain(parent);
  }
}

// Leaves the scanner on what stopped it.
BlockScanner::Stop BlockScanner::TakePlainLine(absl::string_view& text) {
  size_t colon = rest_.find(':');
  while (colon != kNowhere && !HasIndicator(colon, ':')) colon = rest_.find(':', colon + 1);
  text = rest_.substr(0, colon);
  size_t comment = text.find('#', 1);
  while (comment != kNowhere && text[comment - 1] != ' ') comment = text.find('#', comment + 1);
  text = text.substr(0, comment);
  Skip(text.size());
  text = WithoutTrailingSpaces(text);
  if (comment != kNowhere) return Stop::kComment;
  return colon == kNowhere ? Stop::kLineEnd : Stop::kColon;
}

std::optional<BlockScanner::Scalar> BlockScanner::TakePlain(Column parent) {
  const Column start = column_;
  Scalar scalar{.text = "", .is_plain = true};
  Stop stop = TakePlainLine(scalar.text);
  if (stop == Stop::kColon) {
    if (column_ - start > Column{kMaxKeyBytes}) return std::nullopt;
    Skip(1);
    scalar.is_key = true;
    return scalar;
  }
  for (bool first = true; stop == Stop::kLineEnd; first = false) {
    const size_t empty_lines = NextFilledLine();
    if (column_ <= parent || rest_.front() == '#') break;
    if (first) text_.assign(scalar.text.data(), scalar.text.size());
    Fold(empty_lines);
    absl::string_view more;
    stop = TakePlainLine(more);
    if (stop == Stop::kColon) return std::nullopt;
    scalar.text = text_.append(more.data(), more.size());
  }
  SkipComments();
  return scalar;
}

std::optional<BlockScanner::Scalar> BlockScanner::TakeQuoted(Column parent) {
  const size_t first_line = line_;
  const Column start = column_;
  const char quote = rest_.front();
  Skip(1);
  if (!TakeQuotedText(quote, parent)) return std::nullopt;
  const bool is_key = line_ == first_line && column_ - start <= Column{kMaxKeyBytes} && Take(':');
  if (!is_key && !EndLine()) return std::nullopt;
  return Scalar{.text = text_, .is_key = is_key};
}

// Up to and with the closing quote.
bool BlockScanner::TakeQuotedText(char quote, Column parent) {
  const char escape = quote == '"' ? '\\' : quote;
  text_.clear();
  while (true) {
    size_t size = 0;
    while (size < rest_.size() && rest_[size] != quote && rest_[size] != escape) ++size;
    const absl::string_view piece =
        size == rest_.size() ? WithoutTrailingSpaces(rest_) : rest_.substr(0, size);
    text_.append(piece.data(), piece.size());
    Skip(size);
    if (rest_.empty()) {
      Fold(NextFilledLine());
    } else if (rest_ == "\\") {
      text_.append(NextFilledLine(), '\n');
    } else if (rest_.front() == '\\') {
      if (!TakeEscape()) return false;
    } else {
      Skip(1);
      if (quote == '"' || !absl::StartsWith(rest_, "'")) return true;
      Skip(1);
      text_ += quote;
    }
    if (column_ <= parent) return false;
  }
}

bool BlockScanner::TakeEscape() {
  const char letter = rest_[1];
  Skip(2);
  uint32_t code = 0;
  if (const std::optional<char32_t> named = NamedEscape(letter)) {
    code = *named;
  } else {
    const size_t width = absl::string_view("xuU").find(letter);
    if (width == kNowhere || rest_.size() < size_t{2} << width) return false;
    const absl::string_view digits = rest_.substr(0, size_t{2} << width);
    if (std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end()) return false;
    if (IsHighSurrogate(code) || IsLowSurrogate(code) || code > 0x10FFFF) return false;
    Skip(digits.size());
  }
  AppendUtf8(code, text_);
  return true;
}

std::optional<BlockScanner::Scalar> BlockScanner::TakeLiteral(Column parent) {
  Skip(1);
  Column indent = 0;
  if (!rest_.empty() && rest_.front() >= '1' && rest_.front() <= '9') {
    indent = parent + (rest_.front() - '0');
    Skip(1);
  }
  const bool strip = rest_ == "-";
  const bool keep = rest_ == "+";
  if (parent == kOutside || (!strip && !keep && !rest_.empty())) return std::nullopt;
  size_t breaks = TakeLiteralLines(parent, indent);
  if (!keep) breaks = strip || text_.empty() ? 0 : std::min<size_t>(breaks, 1);
  text_.append(breaks, '\n');
  SkipComments();
  return Scalar{.text = text_};
}

// Returns how many line breaks follow the text. An `indent` of 0 is taken from the first lines.
size_t BlockScanner::TakeLiteralLines(Column parent, Column indent) {
  text_.clear();
  size_t breaks = 0;
  Column widest = parent + 1;
  for (NextLine();; NextLine()) {
    if (indent == 0) {
      widest = std::max(widest, column_);
      if (!AtLineEnd()) indent = widest;
    }
    const bool is_empty = AtLineEnd() && (indent == 0 || column_ <= indent);
    if (!is_empty) {
      if (column_ < indent) return breaks;
      text_.append(std::exchange(breaks, 0), '\n');
      text_.append(static_cast<size_t>(column_ - indent), ' ').append(rest_.data(), rest_.size());
    }
    if (has_break_) ++breaks;
  }
}

}  // namespace kverdict::cli
