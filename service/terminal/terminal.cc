#include "terminal/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace kverdict {
namespace {

constexpr size_t kHangingIndent = 2;
constexpr size_t kWidestProse = 100;
constexpr size_t kNarrowestTerminal = 40;

// Moves the cursor, or changes the order or the breaks of the text around it.
bool IsControl(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x061C || code == 0x200E ||
         code == 0x200F || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

struct Character {
  utf8proc_int32_t code;  // Negative for a byte that is not UTF-8.
  absl::string_view bytes;
};

Character TakeCharacter(absl::string_view& text) {
  utf8proc_int32_t code = -1;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  const absl::string_view bytes = text.substr(0, size > 0 ? static_cast<size_t>(size) : 1);
  text.remove_prefix(bytes.size());
  return {size > 0 ? code : -1, bytes};
}

// Takes the printable ASCII at the start, which nearly all text is.
absl::string_view TakePlain(absl::string_view& text) {
  size_t size = 0;
  while (size < text.size() && text[size] >= ' ' && text[size] <= '~') ++size;
  const absl::string_view plain = text.substr(0, size);
  text.remove_prefix(size);
  return plain;
}

absl::string_view Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// A quoted word stays whole: inside quotes, a backslash and a line break would become part of it.
std::vector<std::string> ShellWordsOf(absl::string_view command) {
  std::vector<std::string> words(1);
  bool quoted = false;
  bool escaped = false;
  for (const char c : Printable(command)) {
    if (c == ' ' && !quoted && !escaped) {
      if (!words.back().empty()) words.emplace_back();
      continue;
    }
    words.back() += c;
    if (c == '\'' && !escaped) quoted = !quoted;
    escaped = c == '\\' && !quoted && !escaped;
  }
  return words;
}

// Appends printable `words` to a line that is `column` wide so far.
template <typename Words>
void AppendWrapped(const Words& words, size_t column, size_t indent, size_t width,
                   absl::string_view line_end, std::string& out) {
  bool line_is_empty = column <= indent && (out.empty() || out.back() == ' ');
  for (const absl::string_view word : words) {
    const size_t word_width = Width(word);
    if (!line_is_empty && column + 1 + word_width + line_end.size() > width) {
      out.append(line_end.data(), line_end.size()).append(1, '\n').append(indent, ' ');
      column = indent;
      line_is_empty = true;
    }
    if (!line_is_empty) out += ' ';
    out.append(word.data(), word.size());
    column += word_width + (line_is_empty ? 0 : 1);
    line_is_empty = false;
  }
  out += '\n';
}

void AppendProse(absl::string_view text, size_t column, size_t indent, size_t width,
                 std::string& out) {
  const std::string printable = Printable(text);
  out.reserve(out.size() + printable.size() + (2 * indent));
  AppendWrapped(absl::StrSplit(printable, ' ', absl::SkipEmpty()), column, indent,
                std::min(width, kWidestProse), "", out);
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string out(TakePlain(text));
  while (!text.empty()) {
    const auto [code, bytes] = TakeCharacter(text);
    if (code == '\n' || code == '\t' || code == '\r') {
      out += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
    } else if (code < 0x80) {
      absl::StrAppendFormat(&out, "\\x%02x", static_cast<unsigned char>(bytes.front()));
    } else if (IsControl(code)) {
      absl::StrAppendFormat(&out, "\\u%04x", code);
    } else {
      absl::StrAppend(&out, bytes);
    }
    absl::StrAppend(&out, TakePlain(text));
  }
  return out;
}

size_t Width(absl::string_view text) {
  size_t width = 0;
  while (true) {
    width += TakePlain(text).size();
    if (text.empty()) return width;
    const utf8proc_int32_t code = TakeCharacter(text).code;
    width += code < 0 ? 1 : static_cast<size_t>(utf8proc_charwidth(code));
  }
}

Terminal Terminal::Of(int descriptor) {
  Terminal terminal;
  if (isatty(descriptor) == 0) return terminal;
  terminal.colour = Variable("NO_COLOR").empty() && Variable("TERM") != "dumb";
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.width = std::max<size_t>(size.ws_col, kNarrowestTerminal);
  }
  return terminal;
}

std::string Terminal::Paint(absl::string_view text, Ink ink) const {
  constexpr std::array<int, 6> kCodes = {0, 1, 2, 31, 33, 32};
  if (!colour || ink == Ink::kPlain || text.empty()) return Printable(text);
  return absl::StrCat("\x1b[", kCodes[static_cast<size_t>(ink)], "m", Printable(text), "\x1b[0m");
}

std::string Terminal::Paragraph(size_t indent, absl::string_view label, Ink label_ink,
                                absl::string_view text) const {
  const size_t column = indent + Width(Printable(label));
  if (!label.empty() && column > width) {
    return Paragraph(indent, "", label_ink, absl::StrCat(label, " ", text));
  }
  std::string out = absl::StrCat(std::string(indent, ' '), Paint(label, label_ink));
  AppendProse(text, column, indent + kHangingIndent, width, out);
  return out;
}

std::string Terminal::Paragraph(size_t indent, absl::string_view text) const {
  std::string out(indent, ' ');
  AppendProse(text, indent, indent, width, out);
  return out;
}

std::string Terminal::Definition(absl::string_view term, absl::string_view text) const {
  constexpr size_t kTextColumn = 30;
  const std::string left = "  " + Printable(term);
  std::string right = Paragraph(kTextColumn, text);
  if (Width(left) + 2 > kTextColumn) return absl::StrCat(left, "\n", right);
  return right.replace(0, Width(left), left);
}

std::string Terminal::List(size_t indent, absl::string_view label,
                           std::vector<std::string> items) const {
  for (std::string& item : items) item = Printable(item) + (&item == &items.back() ? "" : ",");
  std::string out = absl::StrCat(std::string(indent, ' '), Paint(label, Ink::kBold));
  AppendWrapped(items, indent + Width(Printable(label)), indent + kHangingIndent, width, "", out);
  return out;
}

std::string Terminal::Command(size_t indent, absl::string_view command) const {
  std::string out(indent, ' ');
  AppendWrapped(ShellWordsOf(command), indent, indent + kHangingIndent, width, " \\", out);
  return out;
}

void PrintResult(absl::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void PrintDiagnostic(absl::string_view text) {
  std::fflush(stdout);  // Keeps the two streams in order on one terminal.
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void PrintError(absl::string_view message) {
  PrintDiagnostic(absl::StrCat("kverdict: ", Printable(message), "\n"));
}

}  // namespace kverdict
