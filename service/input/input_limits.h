// What the command line refuses to read. docs/command-line.md states these to users.
#pragma once

#include <cstddef>

#include "absl/strings/string_view.h"
#include "values/source_text.h"  // The nesting limit.

namespace kverdict::cli {

// What anchors, aliases and merge keys may copy in one file.
inline constexpr size_t kMaxAliasBytes = size_t{64} << 20;
inline constexpr absl::string_view kAliasesExceeded = "exceeds the alias expansion limit of 64 MiB";

// All input together, after decompression and alias expansion.
inline constexpr size_t kMaxInputBytes = size_t{2} << 30;
inline constexpr absl::string_view kInputExceeded =
    "exceeds the input size limit of 2 GiB after decompression";

}  // namespace kverdict::cli
