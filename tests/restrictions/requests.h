#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/restrictions.pb.h"
#include "support/proto.h"

// Pieces of a request in text format, so that a test is a line or two. A container's four fields
// are written "cpuRequest/cpuLimit memoryRequest/memoryLimit", with "-" for unset.
namespace kverdict::restrictions {

inline constexpr int64_t kNow = 1773230400;  // Wednesday 2026-03-11T12:00:00Z.

inline constexpr const char* kBigNode = "nodes { cpu: '1k' memory: '1Ti' } ";

// A Deployment at kNow, unless `text` says otherwise.
inline v1::ExplainRestrictionsRequest MakeRequest(const std::string& text) {
  auto request = test::ParseText<v1::ExplainRestrictionsRequest>(text);
  if (!request.has_now()) request.mutable_now()->set_seconds(kNow);
  if (request.kind() == v1::WORKLOAD_KIND_UNSPECIFIED)
    request.set_kind(v1::WORKLOAD_KIND_DEPLOYMENT);
  return request;
}

inline std::string At(int64_t seconds_from_now) {
  return absl::StrCat("{ seconds: ", kNow + seconds_from_now, " } ");
}

inline std::string Named(absl::string_view name, absl::string_view current,
                         absl::string_view recommended, absl::string_view more = "") {
  const std::vector<std::string> has = absl::StrSplit(current, absl::ByAnyChar("/ "));
  const std::vector<std::string> wants = absl::StrSplit(recommended, absl::ByAnyChar("/ "));
  std::string resources;
  std::string values;
  for (size_t i = 0; i < 4; ++i) {
    const char* resource = i < 2 ? "cpu" : "memory";
    const char* field = i % 2 == 0 ? "request" : "limit";
    if (has.at(i) != "-") {
      absl::StrAppend(&resources, field, "s { key: '", resource, "' value: '", has[i], "' } ");
    }
    if (wants.at(i) != "-") absl::StrAppend(&values, resource, "_", field, ": '", wants[i], "' ");
  }
  return absl::StrCat("containers { name: '", name, "' ",
                      resources.empty() ? "" : absl::StrCat("resources { ", resources, "} "),
                      "recommended { ", values, "} ", more, " } ");
}

inline std::string App(absl::string_view current, absl::string_view recommended,
                       absl::string_view more = "") {
  return Named("app", current, recommended, more);
}

inline std::string Layer(absl::string_view level, absl::string_view settings,
                         absl::string_view more = "") {
  return absl::StrCat("configs { level: AUTOMATION_LEVEL_", level, " settings { ", settings, " } ",
                      more, " } ");
}

inline std::string CpuRequest(absl::string_view keys) {
  return absl::StrCat("restrictions { cpu_management { request { ", keys, " } } } ");
}

inline std::string Memory(absl::string_view keys) {
  return absl::StrCat("restrictions { memory_management { ", keys, " } } ");
}

inline std::string Window(absl::string_view days, absl::string_view more = "") {
  return absl::StrCat("time_constraints { maintenance_window { ", days, " } ", more, " } ");
}

// Automation with every direction enabled, `settings` on top, and a node that holds any pod.
inline std::string Automated(absl::string_view settings = "") {
  return Layer("CLUSTER", R"(restrictions {
           cpu_management { request { increase_enabled: true } limit { keep_limit: false } }
           memory_management {
             request { increase_enabled: true }
             limit { increase_enabled: true decrease_enabled: true } } })") +
         Layer("CLUSTER_WORKLOAD_TYPE", "automation_mode: 'Enabled'") +
         Layer("WORKLOAD", settings) + kBigNode;
}

inline std::string Cpu(absl::string_view current, absl::string_view recommended,
                       absl::string_view more = "") {
  return App(absl::StrCat(current, " -/-"), absl::StrCat(recommended, " -/-"), more);
}

inline std::string Changed(int64_t seconds_from_now, absl::string_view field,
                           absl::string_view direction, absl::string_view container = "app") {
  return absl::StrCat("changes { time ", At(seconds_from_now), "container: '", container,
                      "' resource: RESOURCE_", field, " direction: CHANGE_DIRECTION_", direction,
                      " } ");
}

inline std::string Range(absl::string_view type, absl::string_view bounds,
                         absl::string_view name = "a") {
  return absl::StrCat("limit_ranges { origin: 'LimitRange/", name, "' type: LIMIT_RANGE_TYPE_",
                      type, " ", bounds, " } ");
}

inline std::string Quota(absl::string_view field, absl::string_view hard) {
  return absl::StrCat("quotas { resource: RESOURCE_", field, " hard: '", hard, "' used: '0' } ");
}

}  // namespace kverdict::restrictions
