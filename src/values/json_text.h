// The loops in which reading JSON spends its time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "absl/base/attributes.h"
#include "absl/strings/string_view.h"

namespace kverdict {

// The first quote, backslash or control character at `at` or later, or else the size of `text`.
// It looks at 16 bytes at a time, as a dump is mostly strings.
inline size_t EndOfPlainJsonText(absl::string_view text, size_t at) {
  using Bytes = unsigned char __attribute__((vector_size(16)));
  for (; at + sizeof(Bytes) <= text.size(); at += sizeof(Bytes)) {
    Bytes bytes = {};
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    const auto [first, second] =
        std::bit_cast<std::array<uint64_t, 2>>((bytes < 0x20) | (bytes == '"') | (bytes == '\\'));
    if ((first | second) == 0) continue;
    const uint64_t marks = first != 0 ? first : second;
    const int bits = std::endian::native == std::endian::little ? std::countr_zero(marks)
                                                                : std::countl_zero(marks);
    return at + (first != 0 ? 0 : sizeof first) + (static_cast<size_t>(bits) / 8);
  }
  while (at < text.size() && static_cast<unsigned char>(text[at]) >= 0x20 && text[at] != '"' &&
         text[at] != '\\') {
    ++at;
  }
  return at;
}

// As `a < b`, but without a call where the first bytes differ, as those of most keys do.
inline bool IsKeyBefore(absl::string_view a, absl::string_view b) {
  if (a.empty() || b.empty() || a.front() == b.front()) return a < b;
  return static_cast<unsigned char>(a.front()) < static_cast<unsigned char>(b.front());
}

// As `a == b`, but without a call for texts as short as most keys.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool IsSameKey(absl::string_view a, absl::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  const auto same_ends = [&](auto word) {
    const size_t last = size - sizeof word;
    return std::memcmp(a.data(), b.data(), sizeof word) == 0 &&
           std::memcmp(a.data() + last, b.data() + last, sizeof word) == 0;
  };
  if (size < 4 || size > 32) return a == b;
  if (size <= 8) return same_ends(uint32_t{});
  return size <= 16 ? same_ends(uint64_t{}) : same_ends(std::array<uint64_t, 2>{});
}

}  // namespace kverdict
