#include "decisions/restrictions/reader/fields.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace kverdict::kube::restrictions {

std::optional<int64_t> ReadCount(const Field& quantity, Scale scale, AboveMax above_max) {
  if (!quantity.present()) return std::nullopt;
  return quantity.Check(ParseQuantity(quantity.StringOrNumber(), scale, above_max));
}

std::string ReadQuantity(const Field& quantity, Scale scale, AboveMax above_max) {
  return ReadCount(quantity, scale, above_max) ? std::string(quantity.StringOrNumber()) : "";
}

v1::CpuAndMemory ReadCpuAndMemory(const Field& list) {
  v1::CpuAndMemory values;
  values.set_cpu(ReadQuantity(list["cpu"], Scale::kMilli));
  values.set_memory(ReadQuantity(list["memory"], Scale::kOne));
  return values;
}

absl::string_view ReadName(const Field& name) {
  if (name.String().empty()) name.Fail("required; give the name");
  return name.String();
}

bool HasStatus(const Json& condition, bool status) {
  return absl::EqualsIgnoreCase(condition["status"].text(), status ? "true" : "false");
}

void RefuseOtherKeys(const Field& object, absl::Span<const absl::string_view> keys) {
  if (!object.IsObject()) return;
  for (const Json& member : object.json().children()) {
    if (std::find(keys.begin(), keys.end(), member.key()) != keys.end()) continue;
    object[member.key()].Fail(
        absl::StrCat("unknown key; the keys here are ", absl::StrJoin(keys, ", ")));
    return;
  }
}

}  // namespace kverdict::kube::restrictions
