// Places in a text, for error messages.
#pragma once

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace kverdict::cli {

// The line, from 1, that holds the byte at `offset`.
size_t LineAt(absl::string_view text, size_t offset);

// The text of that line; empty past the end.
absl::string_view LineText(absl::string_view text, size_t line);

// Whether a support bundle's redaction has been at `key`, which can make different keys equal.
bool IsRedacted(absl::string_view key);

// INVALID_ARGUMENT: "line 7: `problem`".
absl::Status ErrorAtLine(size_t line, absl::string_view problem);

// `status` with "`name`: " before its message.
absl::Status InFile(absl::string_view name, const absl::Status& status);

}  // namespace kverdict::cli
