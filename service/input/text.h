// Places in a text, for error messages.
#pragma once

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "values/source_text.h"

namespace kverdict::cli {

// The text of a line, counted from 1; empty past the end.
absl::string_view LineText(absl::string_view text, size_t line);

// `status` with "`name`: " before its message.
absl::Status InFile(absl::string_view name, const absl::Status& status);

}  // namespace kverdict::cli
