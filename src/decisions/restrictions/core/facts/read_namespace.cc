// Reads what surrounds the workload: LimitRanges, quotas, autoscalers and nodes.

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "decisions/restrictions/core/facts/read.h"
#include "decisions/restrictions/core/other_resources.h"
#include "decisions/restrictions/core/pod.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

// A LimitRange item's quantities.
struct RangeItem {
  PerResource<Amount> min, max, default_limit, default_request, milli_ratio;
};

absl::Status ReadRangeItem(const v1::LimitRangeItem& item, RangeItem& out) {
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("origin", item.origin()));
  if (item.type() != v1::LIMIT_RANGE_TYPE_CONTAINER && item.type() != v1::LIMIT_RANGE_TYPE_POD) {
    return BadEnum("type", item.type(), "LIMIT_RANGE_TYPE_CONTAINER or _POD");
  }
  KVERDICT_RETURN_IF_ERROR(ReadAmounts("min", item.min(), out.min));
  KVERDICT_RETURN_IF_ERROR(ReadAmounts("max", item.max(), out.max));
  KVERDICT_RETURN_IF_ERROR(ReadAmounts("default_limit", item.default_limit(), out.default_limit));
  KVERDICT_RETURN_IF_ERROR(
      ReadAmounts("default_request", item.default_request(), out.default_request));
  const v1::CpuAndMemory& ratio = item.max_limit_request_ratio();
  KVERDICT_RETURN_IF_ERROR(
      ReadAmount("max_limit_request_ratio.cpu", ratio.cpu(), Scale::kMilli, out.milli_ratio[kCpu]));
  return ReadAmount("max_limit_request_ratio.memory", ratio.memory(), Scale::kMilli,
                    out.milli_ratio[kMemory]);
}

// What a container that lacks the field gets from this item, as the API server fills the item in.
Amount DefaultOf(const RangeItem& item, Field field) {
  const Resource resource = ResourceOf(field);
  const Amount limit =
      item.default_limit[resource] ? item.default_limit[resource] : item.max[resource];
  if (IsLimit(field)) return limit;
  if (item.default_request[resource]) return item.default_request[resource];
  return limit ? limit : item.min[resource];
}

// Drops the ranges that are not among the tightest for any bound. Values that breach one of those
// also breach one that stays.
void KeepTightest(std::vector<Range>& ranges) {
  std::stable_sort(ranges.begin(), ranges.end(),
                   [](const Range& a, const Range& b) { return a.origin < b.origin; });
  if (ranges.size() <= kMaxListedPerBound) return;
  std::vector<bool> stays(ranges.size());
  std::vector<size_t> order(ranges.size());
  std::iota(order.begin(), order.end(), size_t{0});
  for (Amount Range::* bound : {&Range::min, &Range::max, &Range::milli_ratio}) {
    const auto looseness = [&](size_t i) {
      const Amount amount = ranges[i].*bound;
      const int64_t sign = bound == &Range::min ? -1 : 1;
      return std::make_tuple(!amount, sign * amount.value_or(0), ranges[i].origin, i);
    };
    std::partial_sort(order.begin(), order.begin() + kMaxListedPerBound, order.end(),
                      [&](size_t a, size_t b) { return looseness(a) < looseness(b); });
    for (size_t i = 0; i < kMaxListedPerBound; ++i) {
      if (ranges[order[i]].*bound) stays[order[i]] = true;
    }
  }
  std::vector<Range> tightest;
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (stays[i]) tightest.push_back(ranges[i]);
  }
  ranges = std::move(tightest);
}

// Keeps, for each field, the quotas with the least room, and some whose use is unknown. A change
// that another quota refuses is refused by one of them too.
void KeepTightest(Few<Quota>& quotas) {
  if (quotas.size() <= kMaxListedPerBound) return;
  const auto looseness = [](const Quota& quota) {
    return std::make_tuple(quota.hard - quota.used.value_or(quota.hard) - quota.claimed,
                           quota.origin);
  };
  std::stable_sort(quotas.begin(), quotas.end(),
                   [&](const Quota& a, const Quota& b) { return looseness(a) < looseness(b); });
  PerField<size_t> known = {};
  PerField<size_t> unknown = {};
  Few<Quota> tightest;
  for (const Quota& quota : quotas) {
    if ((quota.used ? known : unknown)[quota.field]++ < kMaxListedPerBound)
      tightest.push_back(quota);
  }
  quotas = std::move(tightest);
}

void KeepFirstByName(std::vector<absl::string_view>& origins) {
  std::sort(origins.begin(), origins.end());
  origins.erase(std::unique(origins.begin(), origins.end()), origins.end());
  origins.resize(std::min(origins.size(), kMaxListedPerBound));
}

void AddRanges(const v1::LimitRangeItem& facts, const RangeItem& item, Evaluation& run) {
  auto& ranges = facts.type() == v1::LIMIT_RANGE_TYPE_POD ? run.pod_ranges : run.container_ranges;
  for (const Resource resource : kResources) {
    const Range range = {facts.origin(), item.min[resource], item.max[resource],
                         item.milli_ratio[resource]};
    if (range.min || range.max || range.milli_ratio) ranges[resource].push_back(range);
  }
  if (item.max[kCpu] || item.default_limit[kCpu] || item.milli_ratio[kCpu]) {
    run.ranges_needing_cpu_limit.emplace_back(facts.origin());
  }
}

absl::Status ReadOtherBounds(const v1::LimitRangeItem::OtherBounds& bounds, RangeItem& out) {
  KVERDICT_RETURN_IF_ERROR(ReadAmount("min", bounds.min(), Scale::kOne, out.min[kMemory]));
  KVERDICT_RETURN_IF_ERROR(ReadAmount("max", bounds.max(), Scale::kOne, out.max[kMemory]));
  KVERDICT_RETURN_IF_ERROR(
      ReadAmount("default_limit", bounds.default_limit(), Scale::kOne, out.default_limit[kMemory]));
  KVERDICT_RETURN_IF_ERROR(ReadAmount("default_request", bounds.default_request(), Scale::kOne,
                                      out.default_request[kMemory]));
  return ReadAmount("max_limit_request_ratio", bounds.max_limit_request_ratio(), Scale::kMilli,
                    out.milli_ratio[kMemory]);
}

// The origins of another resource's default request and default limit.
using DefaultOrigins = std::map<absl::string_view, std::pair<absl::string_view, absl::string_view>>;

// Defaults come from the first LimitRange by name that has them.
void OfferDefault(Amount offered, absl::string_view origin, Amount& taken,
                  absl::string_view& from) {
  if (!offered || (taken && origin >= from)) return;
  taken = offered;
  from = origin;
}

absl::Status ReadOtherRanges(const v1::LimitRangeItem& facts, DefaultOrigins& origins,
                             Evaluation& run) {
  for (const auto& entry : facts.other_resources()) {
    RangeItem item;
    if (absl::Status status = ReadOtherBounds(entry.second, item); !status.ok()) {
      return Under(absl::StrCat("other_resources.", Echo(entry.first)), status);
    }
    OtherRanges& ranges = run.other_ranges[entry.first];
    const bool of_pod = facts.type() == v1::LIMIT_RANGE_TYPE_POD;
    (of_pod ? ranges.of_pod : ranges.of_container)
        .push_back(
            {facts.origin(), item.min[kMemory], item.max[kMemory], item.milli_ratio[kMemory]});
    if (of_pod) continue;
    auto& from = origins[entry.first];
    OfferDefault(DefaultOf(item, kMemoryRequest), facts.origin(), ranges.default_request,
                 from.first);
    OfferDefault(DefaultOf(item, kMemoryLimit), facts.origin(), ranges.default_limit, from.second);
  }
  return absl::OkStatus();
}

absl::Status ReadLimitRanges(Evaluation& run) {
  DefaultOrigins other_origins;
  return ReadEach("limit_ranges", run.request.limit_ranges(), [&](const v1::LimitRangeItem& facts) {
    RangeItem item;
    KVERDICT_RETURN_IF_ERROR(ReadRangeItem(facts, item));
    AddRanges(facts, item, run);
    KVERDICT_RETURN_IF_ERROR(ReadOtherRanges(facts, other_origins, run));
    if (facts.type() == v1::LIMIT_RANGE_TYPE_POD) return absl::OkStatus();
    for (const Field field : kFields) {
      OfferDefault(DefaultOf(item, field), facts.origin(), run.defaults[field],
                   run.default_origins[field]);
    }
    return absl::OkStatus();
  });
}

absl::Status ReadQuota(const v1::QuotaEntry& entry, Evaluation& run) {
  Quota& quota = run.quotas.emplace_back();
  quota.facts = &entry;
  quota.origin = entry.origin();
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("origin", entry.origin()));
  KVERDICT_RETURN_IF_ERROR(ReadField(entry.resource(), quota.field));
  if (quota.field == kCpuLimit) run.quotas_needing_cpu_limit.push_back(quota.origin);
  const Scale scale = ScaleOf(ResourceOf(quota.field));
  Amount hard;
  KVERDICT_RETURN_IF_ERROR(ReadQuantity("hard", entry.hard(), scale, hard, AboveMax::kSaturate));
  quota.hard = hard.value_or(0);
  Amount claimed;
  KVERDICT_RETURN_IF_ERROR(ReadAmount("claimed", entry.claimed(), scale, claimed));
  quota.claimed = claimed.value_or(0);
  if (!entry.has_used()) return absl::OkStatus();
  return ReadQuantity("used", entry.used(), scale, quota.used, AboveMax::kSaturate);
}

// How much of the quota's key one pod takes.
int64_t PerPod(absl::string_view key, const std::map<absl::string_view, RequestAndLimit>& stated,
               const Evaluation& run) {
  if (key == "pods" || key == "count/pods") return 1;
  const bool limit = absl::ConsumePrefix(&key, "limits.");
  if (!limit) absl::ConsumePrefix(&key, "requests.");
  const auto pick = [limit](Amount of_request, Amount of_limit) {
    return limit ? of_limit : of_request;
  };
  const auto ranges = run.other_ranges.find(key);
  if (ranges == run.other_ranges.end()) {
    const auto total = stated.find(key);
    return total == stated.end() ? 0 : pick(total->second.request, total->second.limit).value_or(0);
  }
  const Amount by_default = pick(ranges->second.default_request, ranges->second.default_limit);
  return TotalOf(run.containers,
                 [&](const Container& container) {
                   const RequestAndLimit own = OtherResource(*container.facts, key);
                   const Amount amount = pick(own.request, own.limit);
                   return amount || !container.in_pod() ? amount : by_default;
                 })
      .value_or(0);
}

absl::Status ReadOtherQuota(const v1::OtherQuotaEntry& entry, OtherQuota& quota) {
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("origin", entry.origin()));
  if (entry.key().empty()) return InvalidField("key", "required; give the quota's, such as pods");
  Amount hard;
  Amount used;
  KVERDICT_RETURN_IF_ERROR(
      ReadQuantity("hard", entry.hard(), Scale::kOne, hard, AboveMax::kSaturate));
  KVERDICT_RETURN_IF_ERROR(
      ReadQuantity("used", entry.used(), Scale::kOne, used, AboveMax::kSaturate));
  quota = {.facts = &entry, .hard = hard.value_or(0), .used = used.value_or(0)};
  return absl::OkStatus();
}

using NodeSizes = absl::InlinedVector<NodeSet::Size, 64>;

absl::Status ReadNode(const v1::CpuAndMemory& node, NodeSizes& nodes) {
  // Nodes hold most of a request's quantities, so the usual ones are read without a call.
  const NodeSet::Size usual = {UsualQuantity(node.cpu(), Scale::kMilli),
                               UsualQuantity(node.memory(), Scale::kOne)};
  if (usual[kCpu] >= 0 && usual[kMemory] >= 0) [[likely]] {
    nodes.push_back(usual);
    return absl::OkStatus();
  }
  Amount cpu;
  Amount memory;
  KVERDICT_RETURN_IF_ERROR(ReadQuantity("cpu", node.cpu(), Scale::kMilli, cpu));
  KVERDICT_RETURN_IF_ERROR(ReadQuantity("memory", node.memory(), Scale::kOne, memory));
  nodes.push_back({cpu.value_or(0), memory.value_or(0)});
  return absl::OkStatus();
}

absl::Status ReadHpaTarget(const v1::HpaTarget& facts, Evaluation& run) {
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("origin", facts.origin()));
  if (facts.resource() != v1::RESOURCE_CPU && facts.resource() != v1::RESOURCE_MEMORY) {
    return BadEnum("resource", facts.resource(), "RESOURCE_CPU or RESOURCE_MEMORY");
  }
  if (facts.percent() <= 0) {
    return InvalidField("percent",
                        absl::StrCat(facts.percent(), " is not a utilisation; give 1 or more"));
  }
  HpaTarget& target = run.hpa_targets.emplace_back();
  target.facts = &facts;
  target.resource = facts.resource() == v1::RESOURCE_CPU ? kCpu : kMemory;
  Amount tolerance;
  KVERDICT_RETURN_IF_ERROR(ReadAmount("tolerance", facts.tolerance(), Scale::kMilli, tolerance));
  target.milli_tolerance = tolerance.value_or(target.milli_tolerance);
  return ReadAmount("usage", facts.usage(), ScaleOf(target.resource), target.usage);
}

}  // namespace

absl::Status ReadNamespaceAndNodes(Evaluation& run) {
  const v1::ExplainRestrictionsRequest& request = run.request;
  KVERDICT_RETURN_IF_ERROR(ReadLimitRanges(run));
  KVERDICT_RETURN_IF_ERROR(ReadEach("quotas", request.quotas(),
                                    [&run](const auto& entry) { return ReadQuota(entry, run); }));
  for (std::vector<Range>& ranges : run.container_ranges) KeepTightest(ranges);
  for (std::vector<Range>& ranges : run.pod_ranges) KeepTightest(ranges);
  for (auto& [name, ranges] : run.other_ranges) {
    KeepTightest(ranges.of_container);
    KeepTightest(ranges.of_pod);
  }
  KeepTightest(run.quotas);
  KeepFirstByName(run.ranges_needing_cpu_limit);
  KeepFirstByName(run.quotas_needing_cpu_limit);

  NodeSizes nodes;
  nodes.reserve(static_cast<size_t>(request.nodes_size()));
  KVERDICT_RETURN_IF_ERROR(ReadEach("nodes", request.nodes(),
                                    [&nodes](const auto& node) { return ReadNode(node, nodes); }));
  run.own_nodes = NodeSet(absl::MakeSpan(nodes));
  return ReadEach("hpa_targets", request.hpa_targets(),
                  [&run](const auto& target) { return ReadHpaTarget(target, run); });
}

absl::Status ReadOtherQuotas(Evaluation& run) {
  if (run.request.other_quotas().empty()) return absl::OkStatus();
  const auto stated = OtherResourceTotals(run.request);
  std::vector<OtherQuota>& quotas = run.other_quotas;
  const auto read = [&](const v1::OtherQuotaEntry& entry) {
    OtherQuota quota;
    KVERDICT_RETURN_IF_ERROR(ReadOtherQuota(entry, quota));
    if (!Interrupted(run.containers.size())) quota.per_pod = PerPod(entry.key(), stated, run);
    if (quota.per_pod > 0) quotas.push_back(quota);
    return absl::OkStatus();
  };
  KVERDICT_RETURN_IF_ERROR(ReadEach("other_quotas", run.request.other_quotas(), read));
  // The overdrawn come first, and then those with room for the fewest pods.
  const auto looseness = [](const OtherQuota& quota) {
    const int64_t left = quota.hard - quota.used;
    return std::make_tuple(left < 0 ? -1 : left / quota.per_pod,
                           absl::string_view(quota.facts->origin()),
                           absl::string_view(quota.facts->key()));
  };
  std::stable_sort(quotas.begin(), quotas.end(), [&](const OtherQuota& a, const OtherQuota& b) {
    return looseness(a) < looseness(b);
  });
  quotas.resize(std::min(quotas.size(), kMaxListedPerBound));
  return absl::OkStatus();
}

}  // namespace kverdict::restrictions
