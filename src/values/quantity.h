#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict {

// What a Kubernetes quantity is counted in: thousandths (millicores, ratios) or ones (bytes).
enum class Scale : uint8_t { kMilli, kOne };

// The largest count. Doubles hold it exactly, and 1,023 of them still add up within an int64.
inline constexpr int64_t kMaxQuantity = int64_t{1} << 53;

enum class AboveMax : uint8_t { kRefuse, kSaturate };

// Nearly every quantity is a few digits with no suffix or one of four. Negative for any other, and
// for one that is too large: those are for ParseQuantity.
inline int64_t UsualQuantity(absl::string_view text, Scale scale) {
  constexpr size_t kMaxDigits = 15;
  int64_t count = 0;
  int shift = 0;
  bool in_thousandths = false;
  if (text.size() > 2 && text.back() == 'i') {
    const char prefix = text[text.size() - 2];
    if (prefix != 'K' && prefix != 'M' && prefix != 'G') return -1;
    shift = prefix == 'K' ? 10 : prefix == 'M' ? 20 : 30;
    text.remove_suffix(2);
  } else if (scale == Scale::kMilli && !text.empty() && text.back() == 'm') {
    in_thousandths = true;
    text.remove_suffix(1);
  }
  if (text.empty() || text.size() > kMaxDigits) return -1;
  for (const char c : text) {
    const unsigned digit = static_cast<unsigned char>(c) - unsigned{'0'};
    if (digit > 9) return -1;
    count = count * 10 + digit;
  }
  if (scale == Scale::kMilli && !in_thousandths) count *= 1000;
  return count > kMaxQuantity >> shift ? -1 : count << shift;
}

// Reads `250m`, `1.5Gi` or `1e3` exactly, and rounds up to a whole count. A negative value is an
// error, and so are surrounding spaces and a suffix without digits, which Kubernetes never prints.
absl::StatusOr<int64_t> ParseQuantity(absl::string_view text, Scale scale,
                                      AboveMax above_max = AboveMax::kRefuse);

// A form that the API server returns unchanged: `1500m` or `2` for kMilli; for kOne the shorter of
// the binary and the decimal form, as in `1536Mi` or `2G`.
std::string QuantityText(int64_t count, Scale scale);

}  // namespace kverdict
