#include "decisions/restrictions/reader/admission.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "decisions/restrictions/reader/draft.h"
#include "decisions/restrictions/reader/fields.h"
#include "decisions/restrictions/reader/kinds.h"
#include "objects/field.h"
#include "values/errors.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr absl::string_view kPriorityClass = "PriorityClass";

// More than a message names, even without the subject itself, to show that there are more.
constexpr int kClaimantsKept = 5;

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

void ReadOtherBounds(const Field& field, v1::LimitRangeItem& item) {
  using Bounds = v1::LimitRangeItem::OtherBounds;
  const auto read = [&](absl::string_view list, Scale scale, std::string* (Bounds::*text)()) {
    for (const auto& [name, quantity] : field[list].Members()) {
      if (name == "cpu" || name == "memory") continue;
      Bounds& bounds = (*item.mutable_other_resources())[std::string(name)];
      *(bounds.*text)() = ReadQuantity(quantity, scale);
    }
  };
  read("min", Scale::kOne, &Bounds::mutable_min);
  read("max", Scale::kOne, &Bounds::mutable_max);
  read("default", Scale::kOne, &Bounds::mutable_default_limit);
  read("defaultRequest", Scale::kOne, &Bounds::mutable_default_request);
  read("maxLimitRequestRatio", Scale::kMilli, &Bounds::mutable_max_limit_request_ratio);
}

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
    ReadOtherBounds(field, item);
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

// Whether a quota's key, other than for cpu and memory, may count something of a pod.
bool CountsPods(absl::string_view key) {
  return key == "pods" || key == "count/pods" || absl::EndsWith(key, "ephemeral-storage") ||
         absl::StrContains(key, "hugepages-") ||
         (absl::StartsWith(key, "requests.") && absl::StrContains(key, "/"));
}

// An entry whose use is unknown shows nothing, since no patch takes more of it.
std::vector<v1::OtherQuotaEntry> ReadOtherEntries(Reading& quota) {
  const Field spec = quota.root()["spec"];
  const Field status = quota.root()["status"];
  std::vector<v1::OtherQuotaEntry> entries;
  for (const auto& [key, used] : status["used"].Members()) {
    if (!CountsPods(key) || !used.present()) continue;
    const Field hard = status["hard"][key].present() ? status["hard"][key] : spec["hard"][key];
    if (!hard.present()) continue;
    v1::OtherQuotaEntry& entry = entries.emplace_back();
    entry.set_origin(OriginOf(quota.object()));
    entry.set_key(std::string(key));
    entry.set_hard(ReadQuantity(hard, Scale::kOne, AboveMax::kSaturate));
    entry.set_used(ReadQuantity(used, Scale::kOne, AboveMax::kSaturate));
  }
  return entries;
}

const std::string& ValueOf(const v1::ResourceValues& values, v1::Resource field) {
  if (field == v1::RESOURCE_CPU_REQUEST) return values.cpu_request();
  if (field == v1::RESOURCE_CPU_LIMIT) return values.cpu_limit();
  return field == v1::RESOURCE_MEMORY_REQUEST ? values.memory_request() : values.memory_limit();
}

void AddToClaimed(int64_t sign, const std::string& amount, v1::QuotaEntry& entry) {
  const bool cpu =
      entry.resource() == v1::RESOURCE_CPU_REQUEST || entry.resource() == v1::RESOURCE_CPU_LIMIT;
  const Scale scale = cpu ? Scale::kMilli : Scale::kOne;
  const int64_t before = ParseQuantity(entry.claimed(), scale).value_or(0);
  entry.set_claimed(QuantityText(before + sign * ParseQuantity(amount, scale).value_or(0), scale));
}

bool CrossesNamespaces(const Field& affinity) {
  const auto crosses = [](const Field& term) {
    return !term["namespaces"].Items().empty() || term["namespaceSelector"].present();
  };
  return std::ranges::any_of(affinity["requiredDuringSchedulingIgnoredDuringExecution"].Items(),
                             crosses) ||
         std::ranges::any_of(
             affinity["preferredDuringSchedulingIgnoredDuringExecution"].Items(),
             [&](const Field& weighted) { return crosses(weighted["podAffinityTerm"]); });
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
  if (scope.key == "CrossNamespacePodAffinity") return pod.cross_namespace_affinity;
  if (scope.key == "VolumeAttributesClass") return false;  // It counts only claims.
  if (scope.key == kPriorityClass) {
    return scope.Matches(pod.priority_class.empty() ? std::nullopt
                                                    : std::optional(pod.priority_class));
  }
  // A pod with requests is never BestEffort. To count an unknown scope can only hold more back.
  return scope.key != "BestEffort";
}

}  // namespace

PodScope PodScope::Read(const Field& pod_spec) {
  const Field affinity = pod_spec["affinity"];
  return {
      pod_spec["activeDeadlineSeconds"].Int64().has_value(),
      CrossesNamespaces(affinity["podAffinity"]) || CrossesNamespaces(affinity["podAntiAffinity"]),
      pod_spec["priorityClassName"].String()};
}

bool Admission::Quota::Counts(const PodScope& pod) const {
  return std::ranges::all_of(scopes,
                             [&pod](const Requirement& scope) { return InScope(pod, scope); });
}

absl::Status Admission::AddTo(absl::string_view namespace_name, const PodScope& pod,
                              v1::ExplainRestrictionsRequest& request) {
  const auto [known, added] = namespaces_.try_emplace(NamespaceOrDefault(namespace_name));
  Namespace& rules = known->second;
  if (added) rules = ReadNamespace(namespace_name);
  KVERDICT_RETURN_IF_ERROR(rules.status);
  request.mutable_limit_ranges()->Add(rules.limit_ranges.begin(), rules.limit_ranges.end());
  for (const Quota& quota : rules.quotas) {
    if (!quota.Counts(pod)) continue;
    KVERDICT_RETURN_IF_ERROR(quota.status);
    request.mutable_quotas()->Add(quota.entries.begin(), quota.entries.end());
    request.mutable_other_quotas()->Add(quota.other_entries.begin(), quota.other_entries.end());
  }
  return absl::OkStatus();
}

void Admission::Claim(absl::string_view namespace_name, const PodScope& pod,
                      const v1::ResourceValues& claim, const std::string& claimant) {
  for (Quota& quota : namespaces_[NamespaceOrDefault(namespace_name)].quotas) {
    if (!quota.Counts(pod)) continue;
    for (v1::QuotaEntry& entry : quota.entries) {
      const std::string& amount = ValueOf(claim, entry.resource());
      if (amount.empty()) continue;
      AddToClaimed(1, amount, entry);
      if (entry.claimants_size() < kClaimantsKept) entry.add_claimants(claimant);
    }
  }
}

void WithdrawClaim(const v1::ResourceValues& claim, const std::string& claimant,
                   v1::ExplainRestrictionsRequest& request) {
  for (v1::QuotaEntry& entry : *request.mutable_quotas()) {
    const std::string& amount = ValueOf(claim, entry.resource());
    if (amount.empty()) continue;
    AddToClaimed(-1, amount, entry);
    auto& claimants = *entry.mutable_claimants();
    const auto own = std::find(claimants.cbegin(), claimants.cend(), claimant);
    if (own != claimants.cend()) claimants.erase(own);
  }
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
    quota.other_entries = ReadOtherEntries(entries);
    quota.status = entries.status();
    if (quota.entries.empty() && quota.other_entries.empty() && entries.ok()) continue;
    Reading scopes(*object);
    quota.scopes = ReadScopes(scopes.root()["spec"]);
    rules.status.Update(scopes.status());
    rules.quotas.push_back(std::move(quota));
  }
  return rules;
}

}  // namespace kverdict::kube::restrictions
