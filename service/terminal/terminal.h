// Text for people: safe to print, wrapped, and coloured where that is welcome.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace kverdict {

enum class Ink : uint8_t { kPlain, kBold, kFaint, kRed, kYellow, kGreen };

// `text` with control characters, direction overrides and invalid UTF-8 written as escapes.
std::string Printable(absl::string_view text);

// The columns that printable `text` takes: two for a CJK character, none for a combining mark.
size_t Width(absl::string_view text);

// How to write to one stream. Everything that passes through it is made printable.
struct Terminal {
  // A terminal has its own width, and colour unless NO_COLOR is set.
  static Terminal Of(int descriptor);

  // One line's worth of `text`.
  std::string Paint(absl::string_view text, Ink ink) const;

  // Whole lines: `label`, then `text` broken at spaces, with the later lines indented further.
  std::string Paragraph(size_t indent, absl::string_view label, Ink label_ink,
                        absl::string_view text) const;
  std::string Paragraph(size_t indent, absl::string_view text) const;

  // An entry of a help text: `term`, and `text` in a column beside it.
  std::string Definition(absl::string_view term, absl::string_view text) const;

  // As a paragraph, but broken only at the commas between `items`.
  std::string List(size_t indent, absl::string_view label, std::vector<std::string> items) const;

  // Whole lines of a shell command, broken with backslashes so that it can still be pasted.
  std::string Command(size_t indent, absl::string_view command) const;

  size_t width = 100;
  bool colour = false;
};

void PrintResult(absl::string_view text);
void PrintDiagnostic(absl::string_view text);

// "kverdict: `message`" on standard error, on one line so that scripts can search it.
void PrintError(absl::string_view message);

}  // namespace kverdict
