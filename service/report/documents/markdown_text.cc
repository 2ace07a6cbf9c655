#include "report/documents/markdown_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "terminal/terminal.h"

namespace kverdict::report::markdown {
namespace {

// More backticks than `text` has in a row.
std::string FenceFor(absl::string_view text, size_t least) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

std::string Span(absl::string_view printable) {
  const std::string fence = FenceFor(printable, 1);
  const absl::string_view pad = fence.size() > 1 ? " " : "";
  return absl::StrCat(fence, pad, printable, pad, fence);
}

// The sentence's punctuation stays outside.
std::string SpanOfWord(absl::string_view word) {
  const size_t size =
      word.size() - (word.size() > 1 && absl::StrContains(".,;", word.back()) ? 1 : 0);
  return absl::StrCat(Span(word.substr(0, size)), word.substr(size));
}

bool IsInert(absl::string_view word) {
  return word.find_first_of("\\`*_[]<>|&~$#@{}") == absl::string_view::npos &&
         !absl::StrContains(word, "://") && !absl::StartsWith(word, ":") &&
         !absl::StrContains(absl::AsciiStrToLower(word), "www.");
}

// As the first word of a line: a list's marker, a rule, or a slash command of a forge or its bots.
bool OpensBlock(absl::string_view word) {
  if (absl::StrContains("-+=/", word.front())) return true;
  const size_t digits = word.find_first_not_of("0123456789");
  return digits > 0 && digits == word.size() - 1 && absl::StrContains(".)", word.back());
}

}  // namespace

std::string Code(absl::string_view text) { return text.empty() ? "" : Span(Printable(text)); }

std::string Prose(absl::string_view text) {
  const std::string printable = Printable(text);
  std::string out;
  for (const absl::string_view word : absl::StrSplit(printable, ' ', absl::SkipEmpty())) {
    const bool plain = IsInert(word) && !(out.empty() && OpensBlock(word));
    absl::StrAppend(&out, out.empty() ? "" : " ", plain ? std::string(word) : SpanOfWord(word));
  }
  return out;
}

std::string Script(const std::vector<std::string>& lines, absl::string_view indent) {
  if (lines.empty()) return "";
  std::string body;
  for (const std::string& line : lines) absl::StrAppend(&body, indent, Printable(line), "\n");
  const std::string fence = FenceFor(body, 3);
  return absl::StrCat(indent, fence, "sh\n", body, indent, fence, "\n");
}

std::string TableLine(const std::vector<std::string>& cells) {
  std::string out = "|";
  for (const std::string& cell : cells) {
    // A pipe ends a cell even inside a code span.
    absl::StrAppend(&out, " ", absl::StrReplaceAll(cell, {{"|", "\\|"}}), " |");
  }
  return out + "\n";
}

std::string TableHead(const std::vector<std::string>& headings) {
  std::vector<std::string> cells(headings.size());
  std::ranges::transform(headings, cells.begin(), Prose);
  return TableLine(cells) + TableLine(std::vector<std::string>(cells.size(), "---"));
}

}  // namespace kverdict::report::markdown
