// YAML scalars as JSON values.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace kverdict::cli {

// Appends an unquoted scalar with the type that kubectl gives it (YAML 1.1): `no` is false, `0644`
// is 420, `1e3` is 1000, and a date stays a string. False for `.inf` and `.nan`, which JSON lacks.
[[nodiscard]] bool AppendPlainScalar(absl::string_view text, std::string& json);

}  // namespace kverdict::cli
