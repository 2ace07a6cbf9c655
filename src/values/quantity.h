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

// Reads `250m`, `1.5Gi` or `1e3` exactly, and rounds up to a whole count. A negative value is an
// error, and so are surrounding spaces and a suffix without digits, which Kubernetes never prints.
absl::StatusOr<int64_t> ParseQuantity(absl::string_view text, Scale scale,
                                      AboveMax above_max = AboveMax::kRefuse);

// A form that the API server returns unchanged: `1500m` or `2` for kMilli; for kOne the shorter of
// the binary and the decimal form, as in `1536Mi` or `2G`.
std::string QuantityText(int64_t count, Scale scale);

}  // namespace kverdict
