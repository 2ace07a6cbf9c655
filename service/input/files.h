// Finds and reads the files behind a `-f`: one file, standard input, a directory or an archive.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "input/buffer.h"

namespace kverdict::cli {

// Counts all input against `kMaxInputBytes`.
class InputBudget {
 public:
  // RESOURCE_EXHAUSTED, naming the limit, once it is passed.
  absl::Status Spend(size_t bytes);
  size_t left() const;

 private:
  size_t spent_ = 0;
};

struct File {
  // For messages. Inside an archive it goes on from the archive's path as if that were a directory.
  std::string name;
  // The user named this very file, so it was not just found in a directory or an archive.
  bool named = false;
  absl::StatusOr<Buffer> content;
  // How much of `name` is the path that the user gave.
  size_t root_size = 0;
};

// An error ends the reading.
using FileHandler = std::function<absl::Status(File)>;

// Hands over each file at `path`, where "-" is standard input. Of a directory or an archive only
// the files that `IsWorthReading` are read: a directory's in byte order of their names, an
// archive's as stored. One that may hold evidence and is not read, such as a link that leads out of
// an archive, is handed over with an error. Errors start with the name of the file at fault.
absl::Status ReadFiles(const std::string& path, InputBudget& budget, const FileHandler& handle);

// Reads the one file at `path`, or standard input, as it is.
File ReadFile(const std::string& path);

// What messages call `path`.
std::string DisplayName(const std::string& path);

// JSON, YAML, and a must-gather's `timestamp`.
bool IsWorthReading(absl::string_view path);
bool IsTimestampFile(absl::string_view path);

// Such as nodes.json.gz, which is read only if the user names it.
bool IsCompressedText(absl::string_view path);
absl::string_view UnpackedName(absl::string_view path);
absl::Status SkippedAsCompressed();

// Appends the rest of `source` to `content`, but stops at once when that is not text. `size` is
// the whole size if that is known, and was then already spent; otherwise 0.
absl::StatusOr<Buffer> ReadText(Buffer content, size_t size, InputBudget& budget,
                                Buffer::Source source);

}  // namespace kverdict::cli
