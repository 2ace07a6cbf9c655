#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace kverdict {

inline constexpr size_t kMaxEchoBytes = 256;

// A value from a request as it may appear in a message: at most 256 bytes, cut between characters.
absl::string_view Echo(absl::string_view value);

// Echo(value) in double quotes.
std::string Quoted(absl::string_view value);

// "a", "a and b", "a, b and c"; past five names, "a, b, c, d, e and 7 more". Each is echoed.
std::string NameSome(absl::Span<const absl::string_view> names);

// "1 machine", "2 machines". For nouns that take a plain "s".
std::string Counted(long long count, absl::string_view noun);

// Appends `text`, which is UTF-8, as a JSON string with its quotes.
void AppendJsonString(std::string& out, absl::string_view text);

// `text` with whatever could end a line, and other control characters, written as `\ooo` bytes.
// For input that goes into a remedy, where each line may be taken for a command.
std::string OneLine(absl::string_view text);

// `text` as one word of a shell command, on one line: as it is when that is safe, else in single
// quotes, or as `$'a\012b'` if it is not all printable ASCII.
std::string ShellWord(absl::string_view text);

}  // namespace kverdict
