// Archives and compressed files, read as a stream: nothing is written to disk.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "input/buffer.h"
#include "input/files.h"

namespace kverdict::cli {

// Whether a file that starts with `head` is a tar or zip archive, or compressed.
bool IsArchive(absl::string_view head);

// As `ReadFiles`, for the archive that starts with `head` and goes on in `rest`. Skipped members
// spend the budget too, since they must be decompressed. A damaged archive is an error.
absl::Status ReadArchive(const std::string& name, absl::string_view head, Buffer::Source rest,
                         InputBudget& budget, const FileHandler& handle);

}  // namespace kverdict::cli
