// LimitRanges: step 7 for each container, and the guard of step 8 for the pod's totals.

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "restrictions/pod.h"
#include "restrictions/steps.h"
#include "restrictions/wording.h"

namespace kverdict::restrictions {
namespace {

double InMilliUnits(Resource resource, int64_t amount) {
  __extension__ using Wide = __int128;  // Unlike absl::int128, it converts with one rounding.
  return static_cast<double>(Wide{amount} * (resource == kCpu ? 1 : 1000));
}

// In doubles and in this order, as the API server does: it refuses 2007m over 1 at a ratio
// of 2.007.
bool ExceedsRatio(Resource resource, int64_t request, int64_t limit, int64_t milli_ratio) {
  if (request == 0 || limit == 0) return true;
  const double ratio = InMilliUnits(resource, limit) / InMilliUnits(resource, request);
  return ratio * 1000 > static_cast<double>(milli_ratio);
}

// The entry for the first of the range's bounds that the values breach. Its message is the reason.
std::optional<Entry> Breach(const Range& range, Resource resource, const Values& values,
                            absl::string_view scope) {
  const auto breach = [&](absl::string_view demand, std::string threshold) {
    std::string reason = absl::StrCat(OriginOr(range.origin, "A LimitRange"), " requires a ",
                                      NameOf(resource), demand, threshold, " for each ", scope);
    return Entry{.rule = rule::kLimitRange,
                 .threshold = std::move(threshold),
                 .origin = range.origin,
                 .message = std::move(reason)};
  };
  const Amount request = values[RequestOf(resource)];
  const Amount limit = values[LimitOf(resource)];
  if (range.min && (!request || *request < *range.min || (limit && *limit < *range.min))) {
    return breach(" request and limit of at least ", AmountText(resource, range.min));
  }
  if (range.max && (!limit || *limit > *range.max || request.value_or(0) > *range.max)) {
    return breach(" limit and request of at most ", AmountText(resource, range.max));
  }
  if (range.milli_ratio &&
      ExceedsRatio(resource, request.value_or(0), limit.value_or(0), *range.milli_ratio)) {
    return breach(" limit-to-request ratio of at most ",
                  QuantityText(*range.milli_ratio, Scale::kMilli));
  }
  return std::nullopt;
}

void CheckContainer(Evaluation& run, Container& container, Resource resource) {
  bool breached = false;
  for (const Range& range : run.container_ranges[resource]) {
    std::optional<Entry> entry = Breach(range, resource, container.values, "container");
    if (!entry) continue;
    breached = true;
    entry->container = container.name();
    entry->resource = ToProto(resource);
    entry->message +=
        KeptOutcome(run, NameOf(container), resource, container.values, container.current);
    run.ledger.Add(*std::move(entry));
  }
  if (breached) container.Keep(resource);
}

}  // namespace

void CheckContainerRanges(Evaluation& run) {
  for (Container& container : run.containers) {
    for (const Resource resource : kResources) {
      if (container.Changed(resource)) CheckContainer(run, container, resource);
    }
  }
}

void CheckPodRanges(Evaluation& run, PodRound& round) {
  for (const Resource resource : kResources) {
    if (!round.Changed(resource)) continue;
    for (const Range& range : run.pod_ranges[resource]) {
      std::optional<Entry> entry = Breach(range, resource, round.new_totals(), "pod");
      if (entry) round.Keep(resource, *std::move(entry));
    }
  }
}

}  // namespace kverdict::restrictions
