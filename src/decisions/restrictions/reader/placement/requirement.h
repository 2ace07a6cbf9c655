#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "objects/field.h"

namespace kverdict::kube::restrictions {

// A test of one value that may be absent, as in node affinity, tolerations and quota scopes. Unlike
// a label selector's, it can also compare integers.
struct Requirement {
  enum class Operator : uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };

  // From the `operator` and `values` of `expression`.
  static Requirement Read(absl::string_view key, const Field& expression);

  bool Matches(std::optional<absl::string_view> value) const;

  absl::string_view key;
  Operator op = Operator::kExists;
  std::vector<absl::string_view> values;  // Sorted and unique.
};

}  // namespace kverdict::kube::restrictions
