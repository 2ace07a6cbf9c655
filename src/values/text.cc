#include "values/text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "values/json_text.h"

namespace kverdict {
namespace {

constexpr size_t kMaxNames = 5;

bool ContinuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

bool IsShellSafe(char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_./:=,@", c); }

bool IsPrintableAscii(absl::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

// The bytes of the control character or line separator that `text` starts with; 0 if it is neither.
size_t ControlLength(absl::string_view text) {
  if (absl::ascii_iscntrl(text.front())) return 1;
  if (text.size() > 1 && text[0] == '\xC2' && static_cast<unsigned char>(text[1]) < 0xA0) return 2;
  return absl::StartsWith(text, "\xE2\x80\xA8") || absl::StartsWith(text, "\xE2\x80\xA9") ? 3 : 0;
}

// Octal, since shells disagree on where a hexadecimal escape ends.
void AppendOctal(std::string& out, char byte) {
  const unsigned code = static_cast<unsigned char>(byte);
  absl::StrAppend(&out, "\\", code / 64, code / 8 % 8, code % 8);
}

}  // namespace

absl::string_view Echo(absl::string_view value) {
  if (value.size() <= kMaxEchoBytes) return value;
  size_t end = kMaxEchoBytes;
  while (end > 0 && ContinuesCharacter(value[end])) --end;
  return value.substr(0, end);
}

std::string Quoted(absl::string_view value) { return absl::StrCat("\"", Echo(value), "\""); }

std::string NameSome(absl::Span<const absl::string_view> names) {
  std::string text;
  const size_t shown = std::min(names.size(), kMaxNames);
  for (size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
    absl::StrAppend(&text, Echo(names[i]));
  }
  if (names.size() > shown) absl::StrAppend(&text, " and ", names.size() - shown, " more");
  return text;
}

std::string Counted(long long count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

void AppendJsonString(std::string& out, absl::string_view text) {
  out += '"';
  for (size_t at = 0;;) {
    const size_t end = EndOfPlainJsonText(text, at);
    out.append(text.data() + at, end - at);
    if (end == text.size()) break;
    const char c = text[end];
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else {
      out += {'\\', 'u', '0', '0', c < 0x10 ? '0' : '1', "0123456789abcdef"[c % 0x10]};
    }
    at = end + 1;
  }
  out += '"';
}

std::string OneLine(absl::string_view text) {
  if (IsPrintableAscii(text)) return std::string(text);
  std::string line;
  while (!text.empty()) {
    const size_t control = ControlLength(text);
    if (control == 0) line += text.front();
    for (const char byte : text.substr(0, control)) AppendOctal(line, byte);
    text.remove_prefix(std::max<size_t>(control, 1));
  }
  return line;
}

std::string ShellWord(absl::string_view text) {
  if (!text.empty() && std::all_of(text.begin(), text.end(), IsShellSafe)) return std::string(text);
  if (IsPrintableAscii(text)) {
    return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
  }
  // Quotes are escaped by number too, so that it stays one word in a shell that lacks $'...'.
  std::string word = "$'";
  for (const char c : text) {
    if (IsShellSafe(c)) {
      word += c;
    } else {
      AppendOctal(word, c);
    }
  }
  return word + "'";
}

}  // namespace kverdict
