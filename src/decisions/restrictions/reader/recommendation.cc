#include "decisions/restrictions/reader/recommendation.h"

#include <array>
#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
#include "objects/string_fields.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr std::array<Choice<v1::Resource>, 4> kFields = {{
    {"cpuRequest", v1::RESOURCE_CPU_REQUEST},
    {"cpuLimit", v1::RESOURCE_CPU_LIMIT},
    {"memoryRequest", v1::RESOURCE_MEMORY_REQUEST},
    {"memoryLimit", v1::RESOURCE_MEMORY_LIMIT},
}};
constexpr std::array<Choice<v1::ChangeDirection>, 2> kDirections = {{
    {"Increase", v1::CHANGE_DIRECTION_INCREASE},
    {"Decrease", v1::CHANGE_DIRECTION_DECREASE},
}};
constexpr std::array<Choice<v1::ResiliencyRisk>, 4> kRisks = {{
    {"None", v1::RESILIENCY_RISK_NONE},
    {"Low", v1::RESILIENCY_RISK_LOW},
    {"Medium", v1::RESILIENCY_RISK_MEDIUM},
    {"High", v1::RESILIENCY_RISK_HIGH},
}};

template <typename T, size_t kCount>
absl::string_view TextOf(T value, const std::array<Choice<T>, kCount>& choices) {
  for (const Choice<T>& choice : choices) {
    if (choice.value == value) return choice.text;
  }
  return "";
}

v1::ResourceValues ReadValues(const Field& holder) {
  const v1::CpuAndMemory requests = ReadCpuAndMemory(holder["requests"]);
  const v1::CpuAndMemory limits = ReadCpuAndMemory(holder["limits"]);
  v1::ResourceValues values;
  values.set_cpu_request(requests.cpu());
  values.set_cpu_limit(limits.cpu());
  values.set_memory_request(requests.memory());
  values.set_memory_limit(limits.memory());
  return values;
}

bool RecommendsAnything(const v1::WorkloadContainer& container) {
  const v1::ResourceValues& values = container.recommended();
  return container.remove_cpu_limit() || !values.cpu_request().empty() ||
         !values.cpu_limit().empty() || !values.memory_request().empty() ||
         !values.memory_limit().empty();
}

void NoteSources(const Object& recommendation, const Field& entry, Draft& draft) {
  const std::string container = draft.PathOf(entry["name"].String());
  const auto note = [&](absl::string_view typed, const Field& field) {
    if (field.present())
      draft.sources().Note(absl::StrCat(container, typed), recommendation, field);
  };
  note(".recommended.cpu_request", entry["requests"]["cpu"]);
  note(".recommended.cpu_limit", entry["limits"]["cpu"]);
  note(".recommended.memory_request", entry["requests"]["memory"]);
  note(".recommended.memory_limit", entry["limits"]["memory"]);
  note(".remove_cpu_limit", entry["removeCpuLimit"]);
  note(".cpu_throttled_percent", entry["observed"]["cpuThrottledPercent"]);
  note(".cpu_limit_remove_time", entry["observed"]["cpuLimitRemovedAt"]);
}

void ReadContainer(const Field& entry, v1::WorkloadContainer& container) {
  *container.mutable_recommended() = ReadValues(entry);
  container.set_remove_cpu_limit(entry["removeCpuLimit"].Bool());

  RefuseOtherKeys(entry["original"], {"requests", "limits"});
  *container.mutable_original() = ReadValues(entry["original"]);

  const Field observed = entry["observed"];
  RefuseOtherKeys(observed, {"usage", "cpuThrottledPercent", "cpuLimitRemovedAt"});
  *container.mutable_usage() = ReadCpuAndMemory(observed["usage"]);
  container.set_cpu_throttled_percent(observed["cpuThrottledPercent"].Number().value_or(0));
  if (const std::optional<absl::Time> time = observed["cpuLimitRemovedAt"].Time()) {
    SetTimestamp(*time, *container.mutable_cpu_limit_remove_time());
  }
}

void ReadChange(const Field& field, v1::ResourceChange& change) {
  RefuseOtherKeys(field, {"time", "container", "resource", "direction"});
  if (const std::optional<absl::Time> time = field["time"].Time()) {
    SetTimestamp(*time, *change.mutable_time());
  }
  change.set_container(std::string(field["container"].String()));
  change.set_resource(RequiredChoice(field["resource"], kFields));
  change.set_direction(RequiredChoice(field["direction"], kDirections));
}

void ReadObserved(const Object& recommendation, const Field& observed, Draft& draft) {
  v1::ExplainRestrictionsRequest& request = draft.request();
  RefuseOtherKeys(observed, {"monthlyWasteUSD", "resiliencyRisk", "changes"});
  if (const std::optional<double> waste = observed["monthlyWasteUSD"].Number()) {
    request.set_monthly_waste_usd(*waste);
    draft.sources().Note("monthly_waste_usd", recommendation, observed["monthlyWasteUSD"]);
  }
  if (const Field risk = observed["resiliencyRisk"]; risk.present()) {
    request.set_resiliency_risk(RequiredChoice(risk, kRisks));
  }
  for (const Field& change : observed["changes"].Items())
    ReadChange(change, *request.add_changes());
  draft.sources().Note("changes", recommendation, observed["changes"]);
}

}  // namespace

absl::Status ReadRecommendation(const Object& recommendation, Draft& draft) {
  Reading reading(recommendation);
  const Field spec = reading.root()["spec"];
  RefuseOtherKeys(spec, {"targetRef", "containers", "observed"});
  absl::flat_hash_set<absl::string_view> names;
  for (const Field& entry : spec["containers"].Items()) {
    RefuseOtherKeys(entry,
                    {"name", "requests", "limits", "removeCpuLimit", "original", "observed"});
    const absl::string_view name = ReadName(entry["name"]);
    if (!names.insert(name).second) {
      entry["name"].Fail(absl::StrCat(Quoted(name), " is given twice; merge the two entries"));
    }
    v1::WorkloadContainer& container = draft.RecommendedContainer(recommendation, entry["name"]);
    ReadContainer(entry, container);
    NoteSources(recommendation, entry, draft);
    if (RecommendsAnything(container)) {
      draft.request().set_recommendation_origin(OriginOf(recommendation));
    }
  }
  ReadObserved(recommendation, spec["observed"], draft);
  return reading.status();
}

absl::string_view SpellingOf(v1::Resource field) { return TextOf(field, kFields); }

absl::string_view SpellingOf(v1::ChangeDirection direction) {
  return TextOf(direction, kDirections);
}

}  // namespace kverdict::kube::restrictions
