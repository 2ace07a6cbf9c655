#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kverdict/restrictions.h"
#include "restrictions/requests.h"
#include "values/errors.h"

namespace kverdict::restrictions {
namespace {

// A path, and a request in which that field is the only bad one.
using Rows = std::vector<std::pair<std::string, std::string>>;

absl::Status StatusOf(const v1::ExplainRestrictionsRequest& request) {
  v1::ExplainRestrictionsResponse response;
  response.set_patch("stale");
  absl::Status status = ExplainRestrictions(request, response);
  EXPECT_EQ(response.patch(), "");
  return status;
}

void ExpectRefused(const std::string& path, const std::string& text) {
  const absl::Status status = StatusOf(MakeRequest(text));
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << text;
  EXPECT_EQ(FieldOf(status), path) << status;
  EXPECT_THAT(std::string(status.message()), testing::StartsWith(path + ": "));
  EXPECT_LT(status.message().size(), 600U);
}

std::string Idle(absl::string_view more = "") { return App("-/- -/-", "-/- -/-", more); }

TEST(RestrictionValidation, TheLibraryNeedsTheTime) {
  v1::ExplainRestrictionsRequest request = MakeRequest(Idle());
  request.clear_now();
  EXPECT_EQ(FieldOf(StatusOf(request)), "now");
}

TEST(RestrictionValidation, NamesABadFactOfTheWorkload) {
  const std::string change = "changes { time { seconds: 1 } container: 'app' ";
  const std::string quota = "replicas: 1 quotas { resource: RESOURCE_CPU_LIMIT ";
  const Rows rows = {
      {"kind", "kind: 7"},
      {"replicas", "replicas: -1"},
      {"replicas", Quota("CPU_REQUEST", "1")},
      {"surge", "surge: -1"},
      {"active_replica_sets", "active_replica_sets: -1"},
      {"overhead.memory", "overhead { memory: 'Mi' }"},
      {"monthly_waste_usd", "monthly_waste_usd: -0.01"},
      {"monthly_waste_usd", "monthly_waste_usd: inf"},
      {"monthly_waste_usd", "monthly_waste_usd: -1e300"},
      {"resiliency_risk", "resiliency_risk: 5"},
      {"vpa_origin", "vpa_origin: '" + std::string(513, 'x') + "'"},
      {"changes[0].time", "changes {}"},
      {"changes[0].time", "changes { time { seconds: 1 nanos: -1 } }"},
      {"changes[0].container", "changes { time { seconds: 1 } }"},
      {"changes[0].resource", change + "resource: RESOURCE_CPU }"},
      {"changes[0].direction", change + "resource: RESOURCE_CPU_LIMIT }"},
      {"limit_ranges[0].type", "limit_ranges {}"},
      {"limit_ranges[1].default_limit.cpu",
       Range("POD", "") + Range("POD", "default_limit { cpu: '-1' }")},
      {"limit_ranges[0].max_limit_request_ratio.memory",
       Range("POD", "max_limit_request_ratio { memory: 'x' }")},
      {"quotas[0].resource", "replicas: 1 quotas { hard: '1' }"},
      {"quotas[0].hard", quota + "}"},
      {"quotas[0].used", quota + "hard: '1' used: '' }"},
      {"nodes[0].memory", "nodes { cpu: '1' }"},
      {"hpa_targets[0].resource", "hpa_targets { resource: RESOURCE_CPU_REQUEST percent: 1 }"},
      {"hpa_targets[0].percent", "hpa_targets { resource: RESOURCE_CPU }"},
      {"hpa_targets[0].usage", "hpa_targets { resource: RESOURCE_CPU percent: 1 usage: '?' }"},
  };
  for (const auto& [path, text] : rows) ExpectRefused(path, Idle() + text);
}

TEST(RestrictionValidation, NamesABadFactOfAContainer) {
  const Rows rows = {
      {"", ""},
      {"", Idle("injected: true")},
      {"", Idle("role: CONTAINER_ROLE_INIT")},
      {"[0].name", "containers {}"},
      {"[0].name", Named(std::string(513, 'x'), "-/- -/-", "-/- -/-")},
      {"[2].name", Idle() + Named("b", "-/- -/-", "-/- -/-") + Idle()},
      {"[0].role", Idle("role: 4")},
      {"[0].placeholder", Idle("placeholder: true")},
      {"[0].not_found", Idle("not_found: true")},
      {"[0].not_found", Idle("not_found: true injected: true resources {}")},
      {"[0].resources.limits.cpu", Cpu("-/", "-/-")},
      {"[0].resources.requests.memory", App("-/- 9007199254740993/-", "-/- -/-")},
      {"[0].recommended.cpu_limit", Cpu("-/-", "-/0")},
      {"[0].recommended.cpu_request", Cpu("-/-", "1001m/1")},
      {"[0].recommended.cpu_request", Cpu("-/-", std::string(9000, 'x') + "/-")},
      {"[0].remove_cpu_limit", Cpu("-/-", "-/1", "remove_cpu_limit: true")},
      {"[0].vpa_policy.max_allowed.cpu", Idle("vpa_policy { max_allowed { cpu: ' 1' } }")},
      {"[0].original.memory_limit", Idle("original { memory_limit: '1GB' }")},
      {"[0].usage.cpu", Idle("usage { cpu: '-1' }")},
      {"[0].cpu_throttled_percent", Idle("cpu_throttled_percent: 100.1")},
      {"[0].cpu_throttled_percent", Idle("cpu_throttled_percent: -0.1")},
      {"[0].cpu_throttled_percent", Idle("cpu_throttled_percent: nan")},
      {"[0].cpu_limit_remove_time", Idle("cpu_limit_remove_time { seconds: 999999999999 }")},
  };
  for (const auto& [path, text] : rows) ExpectRefused("containers" + path, text);
}

TEST(RestrictionValidation, RefusesMoreThanAThousandContainers) {
  std::string text;
  for (int i = 0; i <= 1000; ++i) absl::StrAppend(&text, "containers { name: 'c", i, "' }");
  ExpectRefused("containers", text);
}

TEST(RestrictionValidation, NamesABadLayer) {
  const std::string for_app = Layer("CONTAINER", "", "container: 'app'");
  const Rows rows = {
      {"[0].level", "configs {}"},
      {"[0].level", "configs { level: 7 }"},
      {"[1].level", Layer("CLUSTER", "") + Layer("CLUSTER", "")},
      {"[2].level", for_app + Layer("CONTAINER", "", "container: 'b'") + for_app},
      {"[0].container", Layer("CONTAINER", "")},
      {"[0].container", Layer("WORKLOAD", "", "container: 'app'")},
      {"[1].settings.restrictions.cpu_management.request.minimum_cores",
       Layer("CONTAINER", CpuRequest("maximum_cores: 1"), "container: 'app'") +
           Layer("CLUSTER", CpuRequest("minimum_cores: 1.001"))},
  };
  for (const auto& [path, text] : rows) ExpectRefused("configs" + path, Idle() + text);
}

TEST(RestrictionValidation, NamesABadSettingEvenIfAHigherLayerOverridesIt) {
  const std::string cpu = "restrictions.cpu_management.request.";
  const Rows rows = {
      {"automation_mode", "automation_mode: 'enabled'"},
      {"automation_mode", "automation_mode: ''"},
      {"during_rollout_in_progress", "during_rollout_in_progress: 'wait'"},
      {"resource_quota_aware_automation", "resource_quota_aware_automation: 'none'"},
      {"workload_label_selectors.selectors[0].key", "workload_label_selectors { selectors {} }"},
      {"time_constraints.waste_max_automation_frequency",
       "time_constraints { waste_max_automation_frequency: '1d' }"},
      {"time_constraints.fix_resiliency_max_automation_frequency",
       "time_constraints { fix_resiliency_max_automation_frequency: '-1h' }"},
      {"time_constraints.maintenance_window.sunday.windows[1]",
       Window("sunday { windows: ['00:00-23:59', '22:00-24:00'] }")},
      {"time_constraints.maintenance_window_ignored_min_resiliency_level",
       Window("", "maintenance_window_ignored_min_resiliency_level: 'low'")},
      {"restrictions.workload_min_waste_usd_per_month",
       "restrictions { workload_min_waste_usd_per_month: -2 }"},
      {cpu + "minimum_cores", CpuRequest("minimum_cores: 0")},
      {cpu + "maximum_cores", CpuRequest("maximum_cores: 1000000.1")},
      {cpu + "cpu_runaway_detection.max_cpu_request_increase_iterations.weekly",
       CpuRequest("cpu_runaway_detection { max_cpu_request_increase_iterations { weekly: -1 } }")},
      {"restrictions.memory_management.request.maximum_gib",
       Memory("request { maximum_gib: nan }")},
      {"restrictions.memory_management.limit.minimum_gib",
       Memory("limit { minimum_gib: 2 maximum_gib: 1 }")},
  };
  const std::string higher =
      Layer("WORKLOAD", "automation_mode: 'Disabled' " + CpuRequest("minimum_cores: 1e6"));
  for (const auto& [path, text] : rows) {
    ExpectRefused("configs[1].settings." + path, Idle() + higher + Layer("NAMESPACE", text));
  }
}

TEST(RestrictionValidation, AutomationNeedsTheLayerOfTheKillSwitch) {
  const std::string enabled = Idle() + Layer("WORKLOAD", "automation_mode: 'Enabled'");
  const absl::Status status = StatusOf(MakeRequest(enabled));
  EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_THAT(std::string(status.message()), testing::HasSubstr("ClusterAutomationConfig"));
  EXPECT_THAT(RemedyOf(status), testing::StartsWith("kubectl get "));
  EXPECT_EQ(StatusOf(MakeRequest(enabled + Layer("CLUSTER", ""))), absl::OkStatus());
}

}  // namespace
}  // namespace kverdict::restrictions
