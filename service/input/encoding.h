// Text files as editors and shells save them.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "input/buffer.h"

namespace kverdict::cli {

void AppendUtf8(char32_t code, std::string& out);

// An error if a file that starts with `head` is neither UTF-8 nor UTF-16 text.
absl::Status RefuseBinary(absl::string_view head);

// Converts UTF-16, as a PowerShell redirect writes it, and drops byte order marks, also those that
// `cat` leaves at the start of a line. Whether other bytes are valid UTF-8 is left to the parsers.
absl::StatusOr<Buffer> ToUtf8(Buffer bytes);

}  // namespace kverdict::cli
