#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace kverdict::kube {

// The memory of one dump, freed all at once.
class Arena {
 public:
  template <typename T>
  absl::Span<const T> CopyAll(absl::Span<const T> values) {
    bytes_ += values.size() * sizeof(T);
    T* copy = std::pmr::polymorphic_allocator<T>(&memory_).allocate(values.size());
    std::uninitialized_copy(values.begin(), values.end(), copy);
    return {copy, values.size()};
  }

  absl::string_view Copy(absl::string_view text) {
    return {CopyAll<char>(text).data(), text.size()};
  }

  size_t bytes() const { return bytes_; }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  size_t bytes_ = 0;
};

}  // namespace kverdict::kube
