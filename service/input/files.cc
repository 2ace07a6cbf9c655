#include "input/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "input/archive_reader.h"
#include "input/encoding.h"
#include "input/input_limits.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

namespace fs = std::filesystem;

// Enough to tell an archive, and text from other data.
constexpr size_t kHeadBytes = 512;
// Copying a file this large would cost as much as parsing it.
constexpr size_t kMappedBytes = size_t{4} << 20;

absl::string_view BaseName(absl::string_view path) { return path.substr(path.rfind('/') + 1); }

// An open file and its first bytes.
class OpenFile {
 public:
  explicit OpenFile(const std::string& path)
      : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    status_ = descriptor_ < 0 ? SystemError(errno) : head_.FillTo(kHeadBytes, *this);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  absl::StatusOr<size_t> operator()(char* into, size_t room) const {
    return ReadSome(descriptor_, into, room);
  }

  absl::string_view head() const { return head_.view(); }

  absl::StatusOr<Buffer> ReadAll(InputBudget& budget) {
    if (!status_.ok()) return status_;
    struct stat info{};
    const bool sized = fstat(descriptor_, &info) == 0 && S_ISREG(info.st_mode);
    const size_t size = sized ? static_cast<size_t>(info.st_size) : 0;
    KVERDICT_RETURN_IF_ERROR(budget.Spend(size));
    // Standard input may have been read in part before.
    const bool from_start = lseek(descriptor_, 0, SEEK_CUR) == static_cast<off_t>(head().size());
    if (size >= kMappedBytes && from_start) {
      if (std::optional<Buffer> mapped = Buffer::Map(descriptor_, size)) return *std::move(mapped);
    }
    return ReadText(std::move(head_), size, budget, *this);
  }

 private:
  int descriptor_;
  Buffer head_;
  absl::Status status_;
};

class DirectoryReader {
 public:
  DirectoryReader(InputBudget& budget, const FileHandler& handle)
      : budget_(budget), handle_(handle) {}

  absl::Status Read(const std::string& path, bool named) {
    struct stat info{};
    if (stat(path.c_str(), &info) != 0) {
      const int error = errno;
      // A link that leads nowhere holds nothing, unless its name says that it should.
      const bool matters = IsWorthReading(path) || error == EACCES;
      return matters ? handle_({path, named, SystemError(error)}) : absl::OkStatus();
    }
    if (S_ISREG(info.st_mode) && IsCompressedText(path)) {
      const bool unpacked = stat(std::string(UnpackedName(path)).c_str(), &info) == 0;
      return unpacked ? absl::OkStatus() : handle_({path, named, SkippedAsCompressed()});
    }
    // A FIFO or a device would block or never end.
    const bool wanted = S_ISDIR(info.st_mode) || (S_ISREG(info.st_mode) && IsWorthReading(path));
    // Links may lead to the same place twice, or in a circle.
    if (!wanted || !seen_.emplace(info.st_dev, info.st_ino).second) return absl::OkStatus();
    if (S_ISDIR(info.st_mode)) return ReadChildren(path, named);
    return handle_({path, named, OpenFile(path).ReadAll(budget_)});
  }

 private:
  absl::Status ReadChildren(const std::string& path, bool named) {
    std::vector<std::string> children;
    std::error_code error;
    for (fs::directory_iterator child(path, error), end; !error && child != end;
         child.increment(error)) {
      if (child->path().filename() != ".git") children.push_back(child->path().string());
    }
    if (error) return handle_({path, named, SystemError(error.value())});
    std::sort(children.begin(), children.end());
    for (const std::string& child : children) {
      KVERDICT_RETURN_IF_ERROR(Read(child, false));
    }
    return absl::OkStatus();
  }

  InputBudget& budget_;
  const FileHandler& handle_;
  absl::flat_hash_set<std::pair<dev_t, ino_t>> seen_;
};

}  // namespace

absl::Status InputBudget::Spend(size_t bytes) {
  if (bytes > left()) return absl::ResourceExhaustedError(kInputExceeded);
  spent_ += bytes;
  return absl::OkStatus();
}

size_t InputBudget::left() const { return kMaxInputBytes - spent_; }

absl::Status ReadFiles(const std::string& path, InputBudget& budget, const FileHandler& handle) {
  const FileHandler handle_found = [&handle, root_size = DisplayName(path).size()](File file) {
    file.root_size = root_size;
    return handle(std::move(file));
  };
  std::error_code ignored;  // Opening the file reports it.
  if (path != "-" && fs::is_directory(path, ignored)) {
    return DirectoryReader(budget, handle_found).Read(path, true);
  }
  OpenFile file(path);
  if (IsArchive(file.head())) {
    return ReadArchive(DisplayName(path), file.head(), file, budget, handle_found);
  }
  return handle({DisplayName(path), true, file.ReadAll(budget)});
}

File ReadFile(const std::string& path) {
  InputBudget budget;
  return {DisplayName(path), true, OpenFile(path).ReadAll(budget)};
}

std::string DisplayName(const std::string& path) { return path == "-" ? "standard input" : path; }

bool IsTimestampFile(absl::string_view path) { return BaseName(path) == "timestamp"; }

bool IsWorthReading(absl::string_view path) {
  // macOS stores a file's attributes beside it, as ._NAME.
  if (absl::StartsWith(BaseName(path), "._")) return false;
  for (const absl::string_view ending : {".json", ".jsonl", ".ndjson", ".yaml", ".yml"}) {
    if (absl::EndsWithIgnoreCase(path, ending)) return true;
  }
  return IsTimestampFile(path);
}

absl::string_view UnpackedName(absl::string_view path) { return path.substr(0, path.rfind('.')); }

bool IsCompressedText(absl::string_view path) {
  for (const absl::string_view ending : {".gz", ".xz", ".bz2", ".zst", ".zip"}) {
    if (absl::EndsWithIgnoreCase(path, ending)) return IsWorthReading(UnpackedName(path));
  }
  return false;
}

absl::Status SkippedAsCompressed() {
  return absl::FailedPreconditionError("it is compressed, so unpack it or give it its own -f");
}

absl::StatusOr<Buffer> ReadText(Buffer content, size_t size, InputBudget& budget,
                                Buffer::Source source) {
  KVERDICT_RETURN_IF_ERROR(content.FillTo(kHeadBytes, source));
  KVERDICT_RETURN_IF_ERROR(RefuseBinary(content.view()));
  content.Reserve(size + 1);  // The read that finds the end needs room too.
  KVERDICT_RETURN_IF_ERROR(content.FillTo(size + budget.left() + 1, source));
  const size_t unspent = std::max(content.view().size(), size) - size;
  KVERDICT_RETURN_IF_ERROR(budget.Spend(unspent));
  return content;
}

}  // namespace kverdict::cli
