// The lines and scalars of block-style YAML. A method that is unsure of a text returns nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace kverdict::cli {

// Whether `yaml` is UTF-8 that YAML permits, with no tab and no line break but LF and CRLF.
bool HasOnlyOrdinaryCharacters(absl::string_view yaml);

class BlockScanner {
 public:
  // From 0. The end of the text, `---` and `...` lie left of everything, so they end every node.
  using Column = ptrdiff_t;
  static constexpr Column kOutside = -1;

  struct Scalar {
    absl::string_view text;  // Valid until the next one is taken.
    bool is_plain = false;
    // A colon follows, and the scanner is after it. Otherwise it is on the next line with content.
    bool is_key = false;
  };

  // Starts on the first line with content. `yaml` must have only ordinary characters.
  explicit BlockScanner(absl::string_view yaml);

  size_t line() const { return line_; }
  Column column() const { return column_; }
  bool at_end() const { return column_ == kOutside && rest_.empty(); }

  // Whether `indicator` is next, with a space or the line's end after it.
  bool At(char indicator) const { return HasIndicator(0, indicator); }
  bool Take(char indicator);
  // `word` and the end of its line, as EndLine.
  bool TakeLast(absl::string_view word);
  // If only spaces and a comment are left of the line, moves to the next line with content.
  // Otherwise it skips the spaces.
  bool EndLine();

  // `parent` is the column of the collection that holds the scalar.
  std::optional<Scalar> TakeScalar(Column parent);

 private:
  enum class Stop : uint8_t { kLineEnd, kColon, kComment };

  bool HasIndicator(size_t at, char indicator) const {
    return at < rest_.size() && rest_[at] == indicator &&
           (at + 1 == rest_.size() || rest_[at + 1] == ' ');
  }
  bool AtLineEnd() const { return rest_.empty() && column_ != kOutside; }

  void Skip(size_t bytes);
  void SkipSpaces();
  void NextLine();
  size_t NextFilledLine();
  void SkipComments();
  void Fold(size_t empty_lines);

  Stop TakePlainLine(absl::string_view& text);
  std::optional<Scalar> TakePlain(Column parent);
  std::optional<Scalar> TakeQuoted(Column parent);
  bool TakeQuotedText(char quote, Column parent);
  bool TakeEscape();
  std::optional<Scalar> TakeLiteral(Column parent);
  size_t TakeLiteralLines(Column parent, Column indent);

  absl::string_view later_lines_;
  absl::string_view rest_;  // Of the current line, without its break.
  bool has_break_ = false;  // Only the last line can lack one.
  size_t line_ = 0;
  Column column_ = 0;  // Of `rest_`, in bytes: only ASCII ever stands before a collection.
  std::string text_;   // Of a scalar that is not one piece of the input.
};

}  // namespace kverdict::cli
