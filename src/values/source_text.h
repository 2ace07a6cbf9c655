// What the readers of JSON and YAML text share.
#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace kverdict {

inline constexpr size_t kMaxNesting = 128;
inline constexpr absl::string_view kNestingExceeded = "exceeds the nesting limit of 128 levels";

// The two halves of a character that takes two UTF-16 units.
constexpr bool IsHighSurrogate(char32_t unit) { return unit >= 0xD800 && unit <= 0xDBFF; }
constexpr bool IsLowSurrogate(char32_t unit) { return unit >= 0xDC00 && unit <= 0xDFFF; }

// The line, from 1, that holds the byte at `offset`.
size_t LineAt(absl::string_view text, size_t offset);

// INVALID_ARGUMENT: "line 7: `problem`".
absl::Status ErrorAtLine(size_t line, absl::string_view problem);

// Whether a support bundle's redaction has been at `key`, which can make different keys equal.
bool IsRedacted(absl::string_view key);

}  // namespace kverdict
