// One file's bytes as JSON texts, whatever its format and encoding.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "input/buffer.h"
#include "input/files.h"

namespace kverdict::cli {

// Reads JSON or YAML, told apart by content, and yields each document; a long list may come as
// several. Of a broken file it yields nothing, and the error gives the line. What YAML aliases add
// to the size is spent from `budget`. `ends_yaml`, if given, is set before the last document of a
// YAML text is yielded.
absl::Status ForEachDocument(Buffer bytes, InputBudget& budget,
                             absl::FunctionRef<absl::Status(std::string json)> visit,
                             bool* ends_yaml = nullptr);

// The same for a file that must hold exactly one document, which comes whole.
absl::StatusOr<std::string> OnlyDocument(Buffer bytes);

}  // namespace kverdict::cli
