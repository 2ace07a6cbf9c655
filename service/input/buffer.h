// The bytes of one file.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict::cli {

// Unlike std::string it grows without a second copy, so a piped dump costs its size once.
class Buffer {
 public:
  // Writes up to `room` bytes and returns how many; 0 at the end.
  using Source = absl::FunctionRef<absl::StatusOr<size_t>(char* into, size_t room)>;

  Buffer() = default;
  explicit Buffer(absl::string_view bytes) { Append(bytes); }

  // A regular file of `size` bytes, without a copy; nothing if the system refuses. The result is
  // only for viewing. Should the file shrink meanwhile, the process ends as for unreadable input.
  static std::optional<Buffer> Map(int descriptor, size_t size);

  absl::string_view view() const { return {data_.get(), size_}; }

  // For when the final size is known.
  void Reserve(size_t size);
  void Append(absl::string_view bytes);

  // Appends from `source` until it ends or this holds `size` bytes.
  absl::Status FillTo(size_t size, Source source);

 private:
  struct Release {
    size_t mapped_size;  // 0 for memory from malloc.
    void operator()(char* data) const;
  };

  void Grow(size_t added);

  std::unique_ptr<char, Release> data_{nullptr, {0}};
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// A Source's work for a file descriptor.
absl::StatusOr<size_t> ReadSome(int descriptor, char* into, size_t room);

// The failure of a system call, in the system's words.
absl::Status SystemError(int error_number);

}  // namespace kverdict::cli
