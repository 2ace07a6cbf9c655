#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "kube/field.h"
#include "kube/restrictions/autoscalers.h"
#include "kube/restrictions/fields.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr int32_t kDefaultCpuPercent = 80;

// What a metric measures: a resource, and a container or "" for the whole pod.
using Measured = std::pair<absl::string_view, absl::string_view>;

struct ResourceMetric {
  Measured measured;
  Field field;
};

// The cpu and memory metrics of `spec.metrics` or `status.currentMetrics`.
std::vector<ResourceMetric> ReadResourceMetrics(const Field& list) {
  std::vector<ResourceMetric> metrics;
  for (const Field& item : list.Items()) {
    const bool of_container = item["containerResource"].present();
    const Field field = item[of_container ? "containerResource" : "resource"];
    const absl::string_view resource = field["name"].String();
    if (resource != "cpu" && resource != "memory") continue;
    metrics.push_back({{resource, of_container ? ReadName(field["container"]) : ""}, field});
  }
  return metrics;
}

// Only `averageValue` is usage. A percentage is one of the running Pods' requests, which need not
// be the template's.
absl::flat_hash_map<Measured, std::string> ReadUsage(const Field& status) {
  absl::flat_hash_map<Measured, std::string> usage;
  for (const auto& [measured, field] : ReadResourceMetrics(status["currentMetrics"])) {
    std::string value = ReadQuantity(field["current"]["averageValue"], ScaleOf(measured.first));
    if (!value.empty()) usage.emplace(measured, std::move(value));
  }
  return usage;
}

}  // namespace

absl::Status ReadHpa(const Object& hpa, Draft& draft) {
  Reading reading(hpa);
  const Field spec = reading.root()["spec"];
  absl::flat_hash_map<Measured, std::string> usage = ReadUsage(reading.root()["status"]);
  const auto add_target = [&](const Measured& measured, const Field& percent) {
    draft.sources().Note(
        absl::StrCat("hpa_targets[", draft.request().hpa_targets_size(), "].percent"), hpa,
        percent);
    v1::HpaTarget& target = *draft.request().add_hpa_targets();
    target.set_origin(OriginOf(hpa));
    target.set_resource(measured.first == "cpu" ? v1::RESOURCE_CPU : v1::RESOURCE_MEMORY);
    target.set_container(std::string(measured.second));
    target.set_percent(percent.Int32().value_or(kDefaultCpuPercent));
    target.set_usage(usage[measured]);
  };

  if (spec["metrics"].Items().empty()) {
    add_target({"cpu", ""}, spec["targetCPUUtilizationPercentage"]);
  }
  for (const auto& [measured, field] : ReadResourceMetrics(spec["metrics"])) {
    // The second is how autoscaling/v2beta1 spelt it.
    const Field percent = field["target"].present() ? field["target"]["averageUtilization"]
                                                    : field["targetAverageUtilization"];
    if (percent.present()) add_target(measured, percent);
  }
  return reading.status();
}

}  // namespace kverdict::kube::restrictions
