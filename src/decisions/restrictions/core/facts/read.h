#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/evaluation.h"
#include "values/errors.h"

// Validates a request and parses it into an Evaluation. No step runs before all of it has passed.
namespace kverdict::restrictions {

absl::Status ReadRequest(Evaluation& run);

// The parts of ReadRequest, each of which needs those before it.
absl::Status ReadNamespaceAndNodes(Evaluation& run);
absl::Status ReadContainers(Evaluation& run);
absl::Status ReadOtherQuotas(Evaluation& run);
absl::Status ReadPods(Evaluation& run);
absl::Status ReadConfigs(Evaluation& run);

// A reader names a field relative to its own message, and each caller puts its part of the path in
// front, so that no path is built for a valid request.
[[gnu::cold]] absl::Status UnderParent(absl::string_view parent, const absl::Status& failure);
inline absl::Status Under(absl::string_view parent, const absl::Status& status) {
  return status.ok() ? absl::OkStatus() : UnderParent(parent, status);
}
[[gnu::cold]] absl::Status UnderItem(absl::string_view list, int index,
                                     const absl::Status& failure);

template <typename List, typename ReadItem>
absl::Status ReadEach(absl::string_view path, const List& items, ReadItem read) {
  for (int i = 0; i < items.size(); ++i) {
    if (absl::Status status = read(items[i]); !status.ok()) return UnderItem(path, i, status);
  }
  return absl::OkStatus();
}

// An empty text is an error for the first, and leaves the amount unset for the others.
absl::Status ReadQuantity(absl::string_view path, absl::string_view text, Scale scale, Amount& out,
                          AboveMax above_max = AboveMax::kRefuse);
inline absl::Status ReadAmount(absl::string_view path, absl::string_view text, Scale scale,
                               Amount& out) {
  return text.empty() ? absl::OkStatus() : ReadQuantity(path, text, scale, out);
}
absl::Status ReadAmounts(absl::string_view path, const v1::CpuAndMemory& pair,
                         PerResource<Amount>& out);
absl::Status ReadValues(const v1::ResourceValues& values, Values& out);

// For the fields in which 0 is another way to write "unset".
constexpr Amount NonZero(Amount amount) { return amount == 0 ? std::nullopt : amount; }

// One of the four fields, or an error at `resource`.
absl::Status ReadField(v1::Resource resource, Field& out);

// Names are copied whole into a response, some of them once for each container.
absl::Status CheckNameLength(absl::string_view path, absl::string_view name);
absl::Status CheckNotNegative(absl::string_view path, int32_t count);
absl::Status CheckTimestamp(absl::string_view path, const google::protobuf::Timestamp& time);

// The error for an enum that is unspecified or holds a number with no name.
[[gnu::cold]] absl::Status BadEnum(absl::string_view path, int number, absl::string_view choices);

}  // namespace kverdict::restrictions
