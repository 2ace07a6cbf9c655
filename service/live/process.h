// Runs another program, without a shell.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "input/buffer.h"

namespace kverdict::cli {

// What becomes of the program's standard error.
enum class Diagnostics : uint8_t { kCaptured, kShown };

struct Finished {
  bool succeeded = false;
  Buffer output;
  Buffer diagnostics;
};

// Whether a directory of the PATH has an executable file of this name.
bool IsOnPath(absl::string_view program);

// Finds `arguments[0]` on the PATH and waits for it. An error means that it could not be run, or
// that its output is not text within the input size limit.
absl::StatusOr<Finished> RunProcess(std::vector<std::string> arguments, Diagnostics diagnostics);

}  // namespace kverdict::cli
