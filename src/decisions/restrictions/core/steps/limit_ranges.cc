// LimitRanges: step 7 for each container, and the guards of step 8 for the pod.

#include "decisions/restrictions/core/steps/limit_ranges.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/other_resources.h"
#include "decisions/restrictions/core/pod.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/interruption.h"
#include "values/text.h"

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

RequestAndLimit PairOf(const Values& values, Resource resource) {
  return {values[RequestOf(resource)], values[LimitOf(resource)]};
}

void CheckContainer(Evaluation& run, Container& container, Resource resource) {
  bool breached = false;
  const auto list = [&](Entry entry) {
    breached = true;
    entry.container = container.name();
    entry.resource = ToProto(resource);
    entry.message +=
        KeptOutcome(run, NameOf(container), resource, container.values, container.current);
    run.ledger.Add(std::move(entry));
  };
  const RequestAndLimit pair = PairOf(container.values, resource);
  for (const Range& range : run.container_ranges[resource]) {
    std::optional<Entry> entry = Breach(range, {resource, NameOf(resource)}, pair, "container");
    if (!entry) continue;
    if (breached && !run.MayListFurther()) break;
    list(*std::move(entry));
  }
  // A limit of 0 cannot stay under a request, so the patch would remove it.
  const Field limit = LimitOf(resource);
  if (!breached && container.zero_limit[resource] && !pair.limit && run.defaults[limit]) {
    list({.rule = rule::kLimitRange,
          .threshold = AmountText(ResourceOf(limit), run.defaults[limit]),
          .origin = run.default_origins[limit],
          .message = absl::StrCat(OriginOr(run.default_origins[limit], "A LimitRange"),
                                  " would put its default in place of the limit of 0"),
          .remedy = "Recommend a limit too, or replace the limit of 0 in the template."});
  }
  if (breached) container.Keep(resource);
}

// As admission sees the pair. It runs again after an injector, so those containers get defaults
// too.
RequestAndLimit Admitted(const Evaluation& run, const Container& container, Resource resource) {
  RequestAndLimit pair = PairOf(container.values, resource);
  if (container.zero_limit[resource] && !container.Changed(resource)) pair.limit = 0;
  if (!container.injected()) return pair;
  if (!pair.limit) pair.limit = run.defaults[LimitOf(resource)];
  if (!pair.request) pair.request = run.defaults[RequestOf(resource)];
  return pair;
}

void RefuseAll(PodRound& round, Entry entry, absl::string_view offender) {
  absl::StrAppend(&entry.message, ", which ", offender,
                  " breaches already; the pods that a rollout removes would not come back");
  entry.remedy = "Bring that value within the LimitRange first, or widen its spec.limits.";
  round.KeepAll(entry);
}

// Lists each range once, with the first container that breaches it.
template <typename PairIn>
void CheckEveryContainer(const Evaluation& run, PodRound& round, const std::vector<Range>& ranges,
                         const Named& resource, PairIn pair_in) {
  for (const Range& range : ranges) {
    for (const Container& container : run.containers) {
      if (!container.in_pod()) continue;
      std::optional<Entry> entry = Breach(range, resource, pair_in(container), "container");
      if (!entry) continue;
      RefuseAll(round, *std::move(entry), NameOf(container));
      break;
    }
  }
}

template <typename PairIn>
void CheckTotals(const Evaluation& run, PodRound& round, const std::vector<Range>& ranges,
                 const Named& resource, PairIn pair_in) {
  if (ranges.empty()) return;
  const auto in_pod = [&](const Container& c) {
    return c.in_pod() ? pair_in(c) : RequestAndLimit();
  };
  const RequestAndLimit totals = {
      TotalOf(run.containers, [&](const Container& c) { return in_pod(c).request; }),
      TotalOf(run.containers, [&](const Container& c) { return in_pod(c).limit; })};
  for (const Range& range : ranges) {
    if (std::optional<Entry> entry = Breach(range, resource, totals, "pod")) {
      RefuseAll(round, *std::move(entry), "the pod");
    }
  }
}

// The API server refuses a template in which the two disagree, so the limit can only be a default.
void CheckDefaultLimit(const Evaluation& run, PodRound& round, Resource resource) {
  const Field limit = LimitOf(resource);
  for (const Container& container : run.containers) {
    const RequestAndLimit pair = PairOf(container.values, resource);
    if (!pair.limit || pair.limit != run.defaults[limit] || pair.request <= pair.limit) continue;
    const absl::string_view origin = run.default_origins[limit];
    RefuseAll(round,
              {.rule = rule::kLimitRange,
               .threshold = AmountText(ResourceOf(limit), pair.limit),
               .origin = origin,
               .message = absl::StrCat(OriginOr(origin, "A LimitRange"),
                                       " caps the request at its default ", NameOf(limit), " of ",
                                       ValueText(limit, pair.limit))},
              NameOf(container));
    return;
  }
}

}  // namespace

std::optional<Entry> Breach(const Range& range, const Named& resource, const RequestAndLimit& pair,
                            absl::string_view scope) {
  const auto breach = [&](absl::string_view demand, std::string threshold) {
    std::string reason = absl::StrCat(OriginOr(range.origin, "A LimitRange"), " requires a ",
                                      resource.name, demand, threshold, " for each ", scope);
    return Entry{.rule = rule::kLimitRange,
                 .threshold = std::move(threshold),
                 .origin = range.origin,
                 .message = std::move(reason)};
  };
  const Resource unit = resource.counted_as;
  const Amount request = pair.request;
  const Amount limit = pair.limit;
  if (range.min && (!request || *request < *range.min || (limit && *limit < *range.min))) {
    return breach(" request and limit of at least ", AmountText(unit, range.min));
  }
  if (range.max && (!limit || *limit > *range.max || request.value_or(0) > *range.max)) {
    return breach(" limit and request of at most ", AmountText(unit, range.max));
  }
  if (range.milli_ratio &&
      ExceedsRatio(unit, request.value_or(0), limit.value_or(0), *range.milli_ratio)) {
    return breach(" limit-to-request ratio of at most ",
                  QuantityText(*range.milli_ratio, Scale::kMilli));
  }
  return std::nullopt;
}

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
      std::optional<Entry> entry =
          Breach(range, {resource, NameOf(resource)}, PairOf(round.new_totals(), resource), "pod");
      if (entry) round.Keep(resource, *std::move(entry));
    }
  }
}

// Steps 6 and 7 have passed every changed pair, so what a container still breaches is not changed.
void CheckUnchangedValues(Evaluation& run, PodRound& round) {
  for (const Resource resource : kResources) {
    const Named named = {resource, NameOf(resource)};
    const auto pair_in = [&](const Container& each) { return Admitted(run, each, resource); };
    CheckEveryContainer(run, round, run.container_ranges[resource], named, pair_in);
    if (!round.Changed(resource)) CheckTotals(run, round, run.pod_ranges[resource], named, pair_in);
    CheckDefaultLimit(run, round, resource);
  }
  for (const auto& entry : run.other_ranges) {
    if (Interrupted(run.containers.size())) return;
    const OtherRanges& ranges = entry.second;
    const Named named = {kMemory, Echo(entry.first)};
    const auto pair_in = [&](const Container& each) {
      const RequestAndLimit own = OtherResource(*each.facts, entry.first);
      return RequestAndLimit{own.request ? own.request : ranges.default_request,
                             own.limit ? own.limit : ranges.default_limit};
    };
    CheckEveryContainer(run, round, ranges.of_container, named, pair_in);
    CheckTotals(run, round, ranges.of_pod, named, pair_in);
    if (round.KeepsEverything()) return;  // Further resources would only lengthen the answer.
  }
}

}  // namespace kverdict::restrictions
