#include "cli/input/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <new>
#include <system_error>
#include <tuple>

namespace kverdict::cli {

void Buffer::Reserve(size_t size) {
  if (size <= capacity_) return;
  Reallocate(size);
  // Filling small pages costs more than parsing them. It is only advice, so a refusal is no error.
  constexpr size_t kHugePage = size_t{2} << 20;
  void* start = data_.get();
  if (std::align(kHugePage, kHugePage, start, size) != nullptr) {
    madvise(start, size - size % kHugePage, MADV_HUGEPAGE);
  }
}

void Buffer::Reallocate(size_t size) {
  auto* const grown = static_cast<char*>(std::realloc(data_.get(), size));
  if (grown == nullptr) throw std::bad_alloc();
  std::ignore = data_.release();
  data_.reset(grown);
  capacity_ = size;
}

void Buffer::Grow(size_t added) {
  if (size_ + added > capacity_) Reallocate(size_ + std::max({added, size_ / 4, size_t{16} << 10}));
}

void Buffer::Append(absl::string_view bytes) {
  if (bytes.empty()) return;
  Grow(bytes.size());
  std::memcpy(data_.get() + size_, bytes.data(), bytes.size());
  size_ += bytes.size();
}

absl::Status Buffer::FillTo(size_t size, Source source) {
  while (size_ < size) {
    Grow(1);
    const absl::StatusOr<size_t> added =
        source(data_.get() + size_, std::min(size, capacity_) - size_);
    if (!added.ok() || *added == 0) return added.status();
    size_ += *added;
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> ReadSome(int descriptor, char* into, size_t room) {
  while (true) {
    const ssize_t count = read(descriptor, into, room);
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) return SystemError(errno);
  }
}

absl::Status SystemError(int error_number) {
  return absl::InvalidArgumentError(std::generic_category().message(error_number));
}

}  // namespace kverdict::cli
