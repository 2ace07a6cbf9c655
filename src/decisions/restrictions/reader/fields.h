// Shapes of field that several kinds of object have.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/field.h"
#include "values/quantity.h"

namespace kverdict::kube::restrictions {

// What quantities of `resource`, which is `cpu` or `memory`, are counted in.
inline Scale ScaleOf(absl::string_view resource) {
  return resource == "cpu" ? Scale::kMilli : Scale::kOne;
}

// A quantity's count. Nothing if it is absent or bad.
std::optional<int64_t> ReadCount(const Field& quantity, Scale scale,
                                 AboveMax above_max = AboveMax::kRefuse);

// A quantity as it was written, once it is known to be one. Empty if it is absent or bad.
std::string ReadQuantity(const Field& quantity, Scale scale,
                         AboveMax above_max = AboveMax::kRefuse);

// The `cpu` and `memory` of a resource list. Its other entries are not read.
v1::CpuAndMemory ReadCpuAndMemory(const Field& list);

// The `name` of a list item, or another member that must be a string and not empty.
absl::string_view ReadName(const Field& name);

// Whether a condition's `status` is `True` or `False`, as given. YAML without quotes has a boolean.
bool HasStatus(const Json& condition, bool status);

// For documents in which a misspelt key would silently drop what it was meant to say.
void RefuseOtherKeys(const Field& object, absl::Span<const absl::string_view> keys);

}  // namespace kverdict::kube::restrictions
