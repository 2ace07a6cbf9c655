#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/evidence.h"
#include "terminal/progress.h"

namespace kverdict::cli {

// Adds what `paths` hold, in order. A broken file is an error if it is one of `paths`, and
// otherwise a warning.
absl::Status GatherFiles(const std::vector<std::string>& paths, Progress& progress,
                         Evidence& evidence);

}  // namespace kverdict::cli
