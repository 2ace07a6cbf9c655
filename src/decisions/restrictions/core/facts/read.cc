#include "decisions/restrictions/core/facts/read.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/wording.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

// Twice what `Kind/name` needs for the longest name that Kubernetes allows.
constexpr size_t kMaxNameBytes = 512;

absl::Status ReadKindAndCounts(const v1::ExplainRestrictionsRequest& request) {
  if (request.kind() == v1::WORKLOAD_KIND_UNSPECIFIED ||
      !v1::WorkloadKind_IsValid(request.kind())) {
    return BadEnum("kind", request.kind(), "the workload's, such as WORKLOAD_KIND_DEPLOYMENT");
  }
  if (!request.has_replicas() && (!request.quotas().empty() || !request.other_quotas().empty())) {
    return InvalidField("replicas", "required with quotas, which count every pod");
  }
  KVERDICT_RETURN_IF_ERROR(CheckNotNegative("replicas", request.replicas()));
  KVERDICT_RETURN_IF_ERROR(CheckNotNegative("surge", request.surge()));
  KVERDICT_RETURN_IF_ERROR(CheckNotNegative("max_unavailable", request.max_unavailable()));
  KVERDICT_RETURN_IF_ERROR(CheckNotNegative("partition", request.partition()));
  return CheckNotNegative("active_replica_sets", request.active_replica_sets());
}

absl::Status ReadRecommendation(const v1::ExplainRestrictionsRequest& request) {
  if (const double waste = request.monthly_waste_usd(); !std::isfinite(waste) || waste < 0) {
    return InvalidField("monthly_waste_usd",
                        absl::StrCat(NumberText(waste), " is not an amount; give 0 or more"));
  }
  if (!v1::ResiliencyRisk_IsValid(request.resiliency_risk())) {
    return BadEnum("resiliency_risk", request.resiliency_risk(),
                   "RESILIENCY_RISK_NONE, _LOW, _MEDIUM or _HIGH");
  }
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("vpa_origin", request.vpa_origin()));
  return CheckNameLength("recommendation_origin", request.recommendation_origin());
}

// Reduces the history to what the delays need: the latest time in each direction, and counts.
absl::Status ReadChanges(Evaluation& run) {
  if (run.request.changes().empty()) return absl::OkStatus();
  const absl::Time today = StartOfDay(run.now);
  const absl::Time this_week = StartOfWeek(run.now);
  return ReadEach("changes", run.request.changes(), [&](const v1::ResourceChange& change) {
    KVERDICT_RETURN_IF_ERROR(CheckTimestamp("time", change.time()));
    const std::optional<absl::Time> time = ToTime(change.time());
    if (!time) return InvalidField("time", "required; give the time of the change");
    if (change.container().empty()) return InvalidField("container", "required; give its name");
    Field field = kCpuRequest;
    KVERDICT_RETURN_IF_ERROR(ReadField(change.resource(), field));
    if (change.direction() == v1::CHANGE_DIRECTION_DECREASE) {
      run.last_decrease = std::max(run.last_decrease, *time);
      return absl::OkStatus();
    }
    if (change.direction() != v1::CHANGE_DIRECTION_INCREASE) {
      return BadEnum("direction", change.direction(), "CHANGE_DIRECTION_INCREASE or _DECREASE");
    }
    run.last_increase = std::max(run.last_increase, *time);
    if (Container* container = run.FindContainer(change.container())) {
      if (*time >= today) ++container->increases_today[field];
      if (*time >= this_week) ++container->increases_this_week[field];
    }
    return absl::OkStatus();
  });
}

}  // namespace

absl::Status ReadRequest(Evaluation& run) {
  KVERDICT_RETURN_IF_ERROR(ReadKindAndCounts(run.request));
  const absl::StatusOr<absl::Time> now = RequireNow(run.request.now());
  if (!now.ok()) return now.status();
  run.now = *now;
  KVERDICT_RETURN_IF_ERROR(ReadRecommendation(run.request));
  KVERDICT_RETURN_IF_ERROR(ReadAmounts("overhead", run.request.overhead(), run.overhead));
  KVERDICT_RETURN_IF_ERROR(ReadNamespaceAndNodes(run));
  KVERDICT_RETURN_IF_ERROR(ReadContainers(run));
  KVERDICT_RETURN_IF_ERROR(ReadOtherQuotas(run));
  KVERDICT_RETURN_IF_ERROR(ReadChanges(run));
  KVERDICT_RETURN_IF_ERROR(ReadPods(run));
  return ReadConfigs(run);
}

absl::Status UnderParent(absl::string_view parent, const absl::Status& failure) {
  const std::string field = FieldOf(failure);
  return InvalidField(absl::StrCat(parent, field.empty() ? "" : ".", field), ProblemOf(failure));
}

absl::Status UnderItem(absl::string_view list, int index, const absl::Status& failure) {
  return UnderParent(absl::StrCat(list, "[", index, "]"), failure);
}

absl::Status ReadQuantity(absl::string_view path, absl::string_view text, Scale scale, Amount& out,
                          AboveMax above_max) {
  if (const int64_t usual = UsualQuantity(text, scale); usual >= 0) [[likely]] {
    out = usual;
    return absl::OkStatus();
  }
  const absl::StatusOr<int64_t> count = ParseQuantity(text, scale, above_max);
  if (!count.ok()) return AtField(path, count.status());
  out = *count;
  return absl::OkStatus();
}

absl::Status ReadAmounts(absl::string_view path, const v1::CpuAndMemory& pair,
                         PerResource<Amount>& out) {
  if (pair.cpu().empty() && pair.memory().empty()) return absl::OkStatus();
  KVERDICT_RETURN_IF_ERROR(Under(path, ReadAmount("cpu", pair.cpu(), Scale::kMilli, out[kCpu])));
  return Under(path, ReadAmount("memory", pair.memory(), Scale::kOne, out[kMemory]));
}

absl::Status ReadField(v1::Resource resource, Field& out) {
  for (const Field field : kFields) {
    if (ToProto(field) != resource) continue;
    out = field;
    return absl::OkStatus();
  }
  return BadEnum("resource", resource,
                 "RESOURCE_CPU_REQUEST, _CPU_LIMIT, _MEMORY_REQUEST or _MEMORY_LIMIT");
}

absl::Status CheckNameLength(absl::string_view path, absl::string_view name) {
  if (name.size() <= kMaxNameBytes) return absl::OkStatus();
  return InvalidField(
      path, absl::StrCat("the name has ", name.size(), " bytes; the limit is ", kMaxNameBytes));
}

absl::Status CheckNotNegative(absl::string_view path, int32_t count) {
  if (count >= 0) return absl::OkStatus();
  return InvalidField(path, absl::StrCat(count, " is negative; give 0 or more"));
}

absl::Status CheckTimestamp(absl::string_view path, const google::protobuf::Timestamp& time) {
  return IsValid(time) ? absl::OkStatus() : InvalidField(path, kInvalidTimestamp);
}

absl::Status BadEnum(absl::string_view path, int number, absl::string_view choices) {
  if (number == 0) return InvalidField(path, absl::StrCat("required; give ", choices));
  return InvalidField(path, absl::StrCat("value ", number, " is not allowed; give ", choices));
}

}  // namespace kverdict::restrictions
