#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/autoscalers/autoscalers.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
#include "objects/parse/arena.h"
#include "objects/parse/reducer.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr int32_t kDefaultCpuPercent = 80;

constexpr absl::string_view kMetrics = "autoscaling.alpha.kubernetes.io/metrics";
constexpr absl::string_view kCurrentMetrics = "autoscaling.alpha.kubernetes.io/current-metrics";
constexpr absl::string_view kBehavior = "autoscaling.alpha.kubernetes.io/behavior";

// Read as autoscaling/v1, an HPA has what that version lacks as JSON text in annotations. This is
// the HPA with those annotations parsed, and nothing else.
class ParsedAnnotations {
 public:
  explicit ParsedAnnotations(Reading& hpa) : object_(hpa.object()) {
    fields_.Declare("metadata");
    std::vector<Json> parsed;
    for (const absl::string_view key : {kBehavior, kCurrentMetrics, kMetrics}) {  // Sorted.
      const Field text = hpa.root()["metadata"]["annotations"][key];
      if (!text.String().empty()) parsed.push_back(Parse(text).WithKey(key));
    }
    const std::array annotations = {ObjectOf(parsed).WithKey("annotations")};
    const std::array metadata = {ObjectOf(annotations).WithKey("metadata")};
    object_.json = ObjectOf(metadata);
    object_.fields = &fields_;
  }

  const Object& object() const { return object_; }

 private:
  Json ObjectOf(absl::Span<const Json> members) {
    return {Json::Type::kObject, arena_.CopyAll<Json>(members)};
  }

  Json Parse(const Field& field) {
    constexpr size_t kMaxDepth = 16;
    const absl::string_view text = field.String();
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    if (parser.allocate(text.size(), kMaxDepth) != simdjson::SUCCESS ||
        parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
      field.Fail("is not the JSON that the API server writes; export the HPA as autoscaling/v2");
      return {};
    }
    return Reducer(arena_).Reduce(root, *fields_.Member("metadata"));
  }

  Arena arena_;
  FieldSet fields_;
  Object object_;
};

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
absl::flat_hash_map<Measured, std::string> ReadUsage(const Field& metrics) {
  absl::flat_hash_map<Measured, std::string> usage;
  for (const auto& [measured, field] : ReadResourceMetrics(metrics)) {
    const Field average = field["current"].present() ? field["current"]["averageValue"]
                                                     : field["currentAverageValue"];
    std::string value = ReadQuantity(average, ScaleOf(measured.first));
    if (!value.empty()) usage.emplace(measured, std::move(value));
  }
  return usage;
}

}  // namespace

absl::Status ReadHpa(const Object& hpa, Draft& draft) {
  Reading reading(hpa);
  const Field spec = reading.root()["spec"];
  const ParsedAnnotations parsed(reading);
  Reading as_v1(parsed.object());
  const Field annotations = as_v1.root()["metadata"]["annotations"];
  const auto either = [](const Field& field, const Field& annotated) {
    return field.present() ? field : annotated;
  };
  const Field metrics = either(spec["metrics"], annotations[kMetrics]);
  absl::flat_hash_map<Measured, std::string> usage =
      ReadUsage(either(reading.root()["status"]["currentMetrics"], annotations[kCurrentMetrics]));
  const std::string tolerance = ReadQuantity(either(spec["behavior"]["scaleUp"]["tolerance"],
                                                    annotations[kBehavior]["ScaleUp"]["Tolerance"]),
                                             Scale::kMilli);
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
    target.set_tolerance(tolerance);
  };

  const Field cpu_percent = spec["targetCPUUtilizationPercentage"];
  if (metrics.Items().empty() || (cpu_percent.present() && !spec["metrics"].present())) {
    add_target({"cpu", ""}, cpu_percent);
  }
  for (const auto& [measured, field] : ReadResourceMetrics(metrics)) {
    // The second is how autoscaling/v1 and v2beta1 spell it.
    const Field percent = field["target"].present() ? field["target"]["averageUtilization"]
                                                    : field["targetAverageUtilization"];
    if (percent.present()) add_target(measured, percent);
  }
  return reading.ok() ? as_v1.status() : reading.status();
}

}  // namespace kverdict::kube::restrictions
