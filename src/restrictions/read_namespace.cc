// Reads what surrounds the workload: LimitRanges, quotas, autoscalers and nodes.

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "restrictions/read.h"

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

absl::Status ReadLimitRanges(Evaluation& run) {
  PerField<absl::string_view> default_origin;
  return ReadEach("limit_ranges", run.request.limit_ranges(), [&](const v1::LimitRangeItem& facts) {
    RangeItem item;
    KVERDICT_RETURN_IF_ERROR(ReadRangeItem(facts, item));
    AddRanges(facts, item, run);
    if (facts.type() == v1::LIMIT_RANGE_TYPE_POD) return absl::OkStatus();
    for (const Field field : kFields) {
      const Amount offered = DefaultOf(item, field);
      if (offered && (!run.defaults[field] || facts.origin() < default_origin[field])) {
        run.defaults[field] = offered;
        default_origin[field] = facts.origin();
      }
    }
    return absl::OkStatus();
  });
}

absl::Status ReadQuota(const v1::QuotaEntry& entry, Evaluation& run) {
  Quota& quota = run.quotas.emplace_back();
  quota.origin = entry.origin();
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("origin", entry.origin()));
  KVERDICT_RETURN_IF_ERROR(ReadField(entry.resource(), quota.field));
  if (quota.field == kCpuLimit) run.quotas_needing_cpu_limit.push_back(quota.origin);
  const Scale scale = ScaleOf(ResourceOf(quota.field));
  Amount hard;
  KVERDICT_RETURN_IF_ERROR(ReadQuantity("hard", entry.hard(), scale, hard, AboveMax::kSaturate));
  quota.hard = hard.value_or(0);
  if (!entry.has_used()) return absl::OkStatus();
  return ReadQuantity("used", entry.used(), scale, quota.used, AboveMax::kSaturate);
}

absl::Status ReadNode(const v1::CpuAndMemory& node, Evaluation& run) {
  Amount cpu;
  Amount memory;
  KVERDICT_RETURN_IF_ERROR(ReadQuantity("cpu", node.cpu(), Scale::kMilli, cpu));
  KVERDICT_RETURN_IF_ERROR(ReadQuantity("memory", node.memory(), Scale::kOne, memory));
  run.nodes.push_back({cpu.value_or(0), memory.value_or(0)});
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
  return ReadAmount("usage", facts.usage(), ScaleOf(target.resource), target.usage);
}

}  // namespace

absl::Status ReadNamespaceAndNodes(Evaluation& run) {
  const v1::ExplainRestrictionsRequest& request = run.request;
  KVERDICT_RETURN_IF_ERROR(ReadLimitRanges(run));
  KVERDICT_RETURN_IF_ERROR(ReadEach("quotas", request.quotas(),
                                    [&run](const auto& entry) { return ReadQuota(entry, run); }));
  for (std::vector<Range>& ranges : run.container_ranges) KeepTightest(ranges);
  KeepFirstByName(run.ranges_needing_cpu_limit);
  KeepFirstByName(run.quotas_needing_cpu_limit);

  run.nodes.reserve(static_cast<size_t>(request.nodes_size()));
  KVERDICT_RETURN_IF_ERROR(
      ReadEach("nodes", request.nodes(), [&run](const auto& node) { return ReadNode(node, run); }));
  return ReadEach("hpa_targets", request.hpa_targets(),
                  [&run](const auto& target) { return ReadHpaTarget(target, run); });
}

}  // namespace kverdict::restrictions
