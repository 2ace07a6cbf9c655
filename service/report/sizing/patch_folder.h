// The folder of --write-patches. Each file's first line has a checksum of its name and its other
// lines, which tells kverdict's own files from those that a person wrote, edited or renamed.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "report/sizing/patch_files.h"

namespace kverdict::report {

// Sixteen hex digits, the same in every release. Carriage returns, which Git may add, do not count.
std::string Checksum(absl::string_view text);

// Whether `text` starts as the folder's files do, edited or not.
bool IsPatchFile(absl::string_view text);

// Makes `files` the only ones of kverdict's own in the folder, which is created if need be. Changes
// nothing if another's file is in the way. Returns a paragraph on what it did.
absl::StatusOr<std::string> WritePatchFolder(const std::string& folder, const PatchFiles& files);

}  // namespace kverdict::report
