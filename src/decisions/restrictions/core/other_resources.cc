#include "decisions/restrictions/core/other_resources.h"

#include <string>
#include <utility>

#include "decisions/restrictions/core/pod.h"

namespace kverdict::restrictions {
namespace {

Amount Stated(const google::protobuf::Map<std::string, std::string>& list, absl::string_view name) {
  const auto found = list.find(std::string(name));
  if (found == list.end()) return std::nullopt;
  const absl::StatusOr<int64_t> count =
      ParseQuantity(found->second, Scale::kOne, AboveMax::kSaturate);
  return count.ok() ? Amount(*count) : std::nullopt;
}

}  // namespace

RequestAndLimit OtherResource(const v1::WorkloadContainer& container, absl::string_view name) {
  const Amount request = Stated(container.resources().requests(), name);
  const Amount limit = Stated(container.resources().limits(), name);
  return {request ? request : limit, limit};
}

std::map<absl::string_view, RequestAndLimit> OtherResourceTotals(
    const v1::ExplainRestrictionsRequest& request) {
  std::map<absl::string_view, RequestAndLimit> totals;
  if (request.containers_size() > kMaxContainers) return totals;  // The request is refused.
  std::map<absl::string_view, std::pair<PodTotal, PodTotal>> sums;
  const auto add = [&sums](const v1::WorkloadContainer& container, const std::string& name) {
    if (name == KeyOf(kCpu) || name == KeyOf(kMemory)) return;
    const RequestAndLimit own = OtherResource(container, name);
    sums[name].first.Add(container.role(), own.request);
    sums[name].second.Add(container.role(), own.limit);
  };
  for (const bool from_template : {false, true}) {
    for (const v1::WorkloadContainer& container : request.containers()) {
      if ((!container.injected() || container.placeholder()) != from_template) continue;
      const auto& requests = container.resources().requests();
      for (const auto& entry : requests) add(container, entry.first);
      for (const auto& entry : container.resources().limits()) {
        if (!requests.contains(entry.first)) add(container, entry.first);
      }
    }
  }
  for (const auto& [name, sum] : sums) totals[name] = {sum.first.total(), sum.second.total()};
  return totals;
}

}  // namespace kverdict::restrictions
