#include "input/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>
#include <tuple>

#include "terminal/exit_status.h"

namespace kverdict::cli {
namespace {

void ExitAsFileIsGone(int /*signal*/) {
  constexpr absl::string_view kMessage =
      "kverdict: an input file shrank or became unreadable while it was being read\n";
  std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kExitFailed);
}

}  // namespace

std::optional<Buffer> Buffer::Map(int descriptor, size_t size) {
  void* const data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
  if (data == MAP_FAILED) return std::nullopt;
  std::signal(SIGBUS, ExitAsFileIsGone);
  Buffer buffer;
  buffer.data_ = {static_cast<char*>(data), Release{size}};
  buffer.size_ = size;
  return buffer;
}

void Buffer::Release::operator()(char* data) const {
  if (mapped_size == 0) return std::free(data);
  munmap(data, mapped_size);
}

void Buffer::Reserve(size_t size) {
  if (size <= capacity_) return;
  auto* const grown = static_cast<char*>(std::realloc(data_.get(), size));
  if (grown == nullptr) throw std::bad_alloc();
  std::ignore = data_.release();
  data_.reset(grown);
  capacity_ = size;
}

void Buffer::Grow(size_t added) {
  if (size_ + added > capacity_) Reserve(size_ + std::max({added, size_ / 4, size_t{16} << 10}));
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
