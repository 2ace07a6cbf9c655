#include "kube/restrictions/admission.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "kube/field.h"
#include "kube/restrictions/draft.h"
#include "kube/restrictions/fields.h"
#include "kube/restrictions/kinds.h"
#include "values/errors.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr absl::string_view kPriorityClass = "PriorityClass";

struct QuotaKey {
  absl::string_view key;
  v1::Resource resource;
  Scale scale;
};

constexpr std::array<QuotaKey, 6> kQuotaKeys = {{
    {"cpu", v1::RESOURCE_CPU_REQUEST, Scale::kMilli},
    {"requests.cpu", v1::RESOURCE_CPU_REQUEST, Scale::kMilli},
    {"limits.cpu", v1::RESOURCE_CPU_LIMIT, Scale::kMilli},
    {"memory", v1::RESOURCE_MEMORY_REQUEST, Scale::kOne},
    {"requests.memory", v1::RESOURCE_MEMORY_REQUEST, Scale::kOne},
    {"limits.memory", v1::RESOURCE_MEMORY_LIMIT, Scale::kOne},
}};

absl::Status ReadLimitRange(const Object& limit_range, std::vector<v1::LimitRangeItem>& items) {
  Reading reading(limit_range);
  for (const Field& field : reading.root()["spec"]["limits"].Items()) {
    const absl::string_view type = field["type"].String();
    if (type != "Container" && type != "Pod") continue;
    v1::LimitRangeItem& item = items.emplace_back();
    item.set_origin(OriginOf(limit_range));
    item.set_type(type == "Pod" ? v1::LIMIT_RANGE_TYPE_POD : v1::LIMIT_RANGE_TYPE_CONTAINER);
    *item.mutable_min() = ReadCpuAndMemory(field["min"]);
    *item.mutable_max() = ReadCpuAndMemory(field["max"]);
    *item.mutable_default_limit() = ReadCpuAndMemory(field["default"]);
    *item.mutable_default_request() = ReadCpuAndMemory(field["defaultRequest"]);
    const Field ratio = field["maxLimitRequestRatio"];
    item.mutable_max_limit_request_ratio()->set_cpu(ReadQuantity(ratio["cpu"], Scale::kMilli));
    item.mutable_max_limit_request_ratio()->set_memory(
        ReadQuantity(ratio["memory"], Scale::kMilli));
  }
  return reading.status();
}

std::vector<v1::QuotaEntry> ReadEntries(Reading& quota) {
  const Field spec = quota.root()["spec"];
  const Field status = quota.root()["status"];
  std::vector<v1::QuotaEntry> entries;
  for (const auto& [key, resource, scale] : kQuotaKeys) {
    const Field hard = status["hard"][key].present() ? status["hard"][key] : spec["hard"][key];
    if (!hard.present()) continue;
    v1::QuotaEntry& entry = entries.emplace_back();
    entry.set_origin(OriginOf(quota.object()));
    entry.set_resource(resource);
    entry.set_hard(ReadQuantity(hard, scale, AboveMax::kSaturate));
    if (const Field used = status["used"][key]; used.present()) {
      entry.set_used(ReadQuantity(used, scale, AboveMax::kSaturate));
    }
  }
  return entries;
}

std::vector<Requirement> ReadScopes(const Field& spec) {
  std::vector<Requirement> scopes;
  for (const Field& name : spec["scopes"].Items()) scopes.emplace_back().key = name.String();
  for (const Field& expression : spec["scopeSelector"]["matchExpressions"].Items()) {
    const absl::string_view name = expression["scopeName"].String();
    if (name == kPriorityClass) {
      scopes.push_back(Requirement::Read(name, expression));
    } else {
      scopes.emplace_back().key = name;  // The API server allows only Exists for the others.
    }
  }
  return scopes;
}

bool InScope(const PodScope& pod, const Requirement& scope) {
  if (scope.key == "Terminating") return pod.terminating;
  if (scope.key == "NotTerminating") return !pod.terminating;
  if (scope.key == kPriorityClass) {
    return scope.Matches(pod.priority_class.empty() ? std::nullopt
                                                    : std::optional(pod.priority_class));
  }
  // A pod with requests is never BestEffort. To count an unknown scope can only hold more back.
  return scope.key != "BestEffort";
}

}  // namespace

absl::Status Admission::AddTo(absl::string_view namespace_name, const PodScope& pod,
                              v1::ExplainRestrictionsRequest& request) {
  const auto [known, added] = namespaces_.try_emplace(NamespaceOrDefault(namespace_name));
  Namespace& rules = known->second;
  if (added) rules = ReadNamespace(namespace_name);
  KVERDICT_RETURN_IF_ERROR(rules.status);
  request.mutable_limit_ranges()->Add(rules.limit_ranges.begin(), rules.limit_ranges.end());
  const auto in_scope = [&](const Requirement& scope) { return InScope(pod, scope); };
  for (const Quota& quota : rules.quotas) {
    if (!std::ranges::all_of(quota.scopes, in_scope)) continue;
    KVERDICT_RETURN_IF_ERROR(quota.status);
    request.mutable_quotas()->Add(quota.entries.begin(), quota.entries.end());
  }
  return absl::OkStatus();
}

Admission::Namespace Admission::ReadNamespace(absl::string_view name) const {
  Namespace rules;
  for (const Object* limit_range : index_.In(kLimitRange, name)) {
    rules.status.Update(ReadLimitRange(*limit_range, rules.limit_ranges));
  }
  for (const Object* object : index_.In(kQuota, name)) {
    Reading entries(*object);
    Quota quota;
    quota.entries = ReadEntries(entries);
    quota.status = entries.status();
    if (quota.entries.empty() && entries.ok()) continue;  // It only counts objects or storage.
    Reading scopes(*object);
    quota.scopes = ReadScopes(scopes.root()["spec"]);
    rules.status.Update(scopes.status());
    rules.quotas.push_back(std::move(quota));
  }
  return rules;
}

}  // namespace kverdict::kube::restrictions
