#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "kverdict/v1/restrictions.pb.h"

namespace kverdict::restrictions {

// Makes valid requests from few, close values, so that bounds are met exactly and rules collide.
class RequestGenerator {
 public:
  explicit RequestGenerator(uint32_t seed) : random_(seed) {}

  v1::ExplainRestrictionsRequest Next() {
    v1::ExplainRestrictionsRequest request;
    request.mutable_now()->set_seconds(kNow);
    AddWorkload(request);
    for (int i = 0, count = 1 + Below(3); i < count; ++i) AddContainer(request, i);
    if (Chance(70)) AddConfigs(request);
    while (Chance(25)) AddLimitRange(request);
    while (Chance(25)) AddQuota(request);
    while (Chance(8)) AddPodQuota(request);
    while (Chance(20)) AddHpaTarget(request);
    while (Chance(55)) AddChange(request);
    while (Chance(75)) {
      v1::CpuAndMemory& node = *request.add_nodes();
      node.set_cpu(Pick({"1", "2", "4", "64"}));
      node.set_memory(Pick({"1Gi", "2Gi", "4Gi", "64Gi"}));
    }
    return request;
  }

 private:
  static constexpr int64_t kNow = 1773230400;  // Wednesday 2026-03-11T12:00:00Z.
  static constexpr int kSteps = 12;
  using Settings = v1::AutomationSettings;

  // Not the standard distributions, whose results differ between libraries.
  int Below(int count) { return static_cast<int>(random_() % static_cast<uint32_t>(count)); }
  bool Chance(int percent) { return Below(100) < percent; }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }
  int64_t Recently() { return kNow - Pick<int64_t>({-60, 60, 1800, 7200, 86400, 200000}); }

  static std::string Step(bool cpu, int step) {
    const auto steps = {5, 100, 104, 200, 250, 480, 500, 520, 750, 1000, 1040, 2000};
    return absl::StrCat(steps.begin()[step], cpu ? "m" : "Mi");
  }
  std::string Any(bool cpu) { return Step(cpu, Below(kSteps)); }
  std::string Maybe(bool cpu, int percent) { return Chance(percent) ? Any(cpu) : ""; }
  void Fill(v1::CpuAndMemory& pair, int percent) {
    pair.set_cpu(Maybe(true, percent));
    pair.set_memory(Maybe(false, percent));
  }

  // The request is not above the limit.
  void FillPair(bool cpu, std::string& request, std::string& limit) {
    const int low = Below(kSteps);
    if (Chance(80)) request = Step(cpu, low);
    if (Chance(55)) limit = Step(cpu, low + Below(kSteps - low));
  }

  void AddWorkload(v1::ExplainRestrictionsRequest& request) {
    request.set_kind(Chance(40) ? v1::WORKLOAD_KIND_DEPLOYMENT
                                : static_cast<v1::WorkloadKind>(1 + Below(6)));
    request.set_namespace_(Chance(5) ? "kube-system" : "shop");
    request.set_replicas(Below(4));
    request.set_surge(Below(3));
    if (Chance(50)) request.set_max_unavailable(Below(3));
    request.set_paused(Chance(3));
    request.set_partition(Chance(3) ? 1 : 0);
    request.set_on_delete(Chance(3));
    request.set_active_replica_sets(Chance(5) ? 2 : 1);
    request.set_pod_level_resources(Chance(2));
    request.set_vpa_applies_changes(Chance(5));
    request.set_resiliency_risk(static_cast<v1::ResiliencyRisk>(Below(5)));
    if (Chance(50)) request.set_monthly_waste_usd(Pick({1.0, 5.0, 50.0}));
    Fill(*request.mutable_overhead(), 5);
  }

  void AddResources(v1::WorkloadContainer& container) {
    for (const bool cpu : {true, false}) {
      std::string request;
      std::string limit;
      FillPair(cpu, request, limit);
      if (Chance(4)) request = Chance(50) ? "0" : Any(cpu);
      if (Chance(3)) limit = "0";
      const std::string key = cpu ? "cpu" : "memory";
      if (!request.empty()) (*container.mutable_resources()->mutable_requests())[key] = request;
      if (!limit.empty()) (*container.mutable_resources()->mutable_limits())[key] = limit;
    }
    if (Chance(20)) (*container.mutable_resources()->mutable_limits())["example.com/gpu"] = "1";
  }

  void AddRecommendation(v1::WorkloadContainer& container) {
    v1::ResourceValues& values = *container.mutable_recommended();
    FillPair(true, *values.mutable_cpu_request(), *values.mutable_cpu_limit());
    FillPair(false, *values.mutable_memory_request(), *values.mutable_memory_limit());
    if (Chance(25)) {
      container.set_scale_limits(true);
      values.clear_cpu_limit();
      values.clear_memory_limit();
      container.mutable_vpa_policy()->set_disabled(Chance(5));
      Fill(*container.mutable_vpa_policy()->mutable_min_allowed(), 20);
      Fill(*container.mutable_vpa_policy()->mutable_max_allowed(), 20);
    } else if (Chance(20)) {
      container.set_remove_cpu_limit(true);
      values.clear_cpu_limit();
    }
  }

  void AddContainer(v1::ExplainRestrictionsRequest& request, int index) {
    v1::WorkloadContainer& container = *request.add_containers();
    container.set_name(absl::StrCat("c", index));
    if (index > 0) {
      container.set_role(static_cast<v1::ContainerRole>(Below(4)));
      container.set_injected(Chance(25));
      container.set_placeholder(container.injected() && Chance(30));
      container.set_not_found(container.injected() && Chance(20));
    }
    if (!container.not_found() && Chance(95)) AddResources(container);
    if (Chance(85)) AddRecommendation(container);
    container.mutable_original()->set_cpu_request(Maybe(true, 20));
    container.mutable_original()->set_memory_request(Maybe(false, 20));
    container.mutable_original()->set_memory_limit(Maybe(false, 20));
    Fill(*container.mutable_usage(), 85);
    container.set_peak_memory(Maybe(false, 10));
    if (Chance(5)) container.mutable_last_oom_kill()->mutable_time()->set_seconds(Recently());
    if (Chance(10)) container.add_args(absl::StrCat("-Xmx", Pick({200, 500, 800}), "m"));
    if (Chance(10)) container.set_cpu_throttled_percent(10);
    if (Chance(10)) container.mutable_cpu_limit_remove_time()->set_seconds(Recently());
  }

  template <typename Keys>
  void FillDirections(Keys& keys) {
    if (Chance(70)) keys.set_increase_enabled(Chance(80));
    if (Chance(50)) keys.set_decrease_enabled(Chance(80));
  }

  template <typename Keys>
  void FillMemory(Keys& keys) {
    FillDirections(keys);
    if (Chance(8)) keys.set_minimum_gib(Pick({-1.0, 0.2, 0.5}));
    if (Chance(8)) keys.set_maximum_gib(Pick({-1.0, 0.5, 1.0}));
  }

  void FillCaps(Settings::IncreaseCaps& caps) {
    if (Chance(8)) caps.set_daily(Below(2));
    if (Chance(8)) caps.set_weekly(Below(2));
  }

  void FillSizes(Settings::Restrictions& keys) {
    Settings::CpuRequest& cpu = *keys.mutable_cpu_management()->mutable_request();
    FillDirections(cpu);
    if (Chance(8)) cpu.set_minimum_cores(Pick({-1.0, 0.2, 0.5}));
    if (Chance(8)) cpu.set_maximum_cores(Pick({-1.0, 0.5, 1.0}));
    FillCaps(*cpu.mutable_cpu_runaway_detection()->mutable_max_cpu_request_increase_iterations());
    if (Chance(50)) keys.mutable_cpu_management()->mutable_limit()->set_keep_limit(Chance(30));
    FillMemory(*keys.mutable_memory_management()->mutable_request());
    Settings::MemoryLimit& limit = *keys.mutable_memory_management()->mutable_limit();
    FillMemory(limit);
    FillCaps(*limit.mutable_memory_leak_detection()->mutable_max_memory_increase_iterations());
  }

  void FillWorkloadKeys(Settings& keys) {
    keys.set_stop_all_automation(Chance(3));
    if (Chance(5)) keys.set_automation_strategy("inPlace");
    if (Chance(5)) keys.set_resource_quota_aware_automation("decreaseOnly");
    if (Chance(5)) keys.mutable_restrictions()->set_workload_min_waste_usd_per_month(Below(2) * 20);
    if (Chance(2)) {
      Settings::LabelSelector& selector = *keys.mutable_workload_label_selectors()->add_selectors();
      selector.set_key("tier");
      selector.set_allow_automation(Chance(50));
    }
    if (!Chance(10)) return;
    Settings::TimeConstraints& times = *keys.mutable_time_constraints();
    times.mutable_maintenance_window()->mutable_wednesday()->add_windows(
        Pick({"10:00-12:00", "22:00-02:00"}));
    times.set_maintenance_window_ignored_min_resiliency_level(Pick({"None", "Low", "High"}));
  }

  void AddConfigs(v1::ExplainRestrictionsRequest& request) {
    for (int level = 1; level <= v1::AUTOMATION_LEVEL_CONTAINER; ++level) {
      if (level > 2 && !Chance(15)) continue;
      v1::AutomationConfig& layer = *request.add_configs();
      layer.set_level(static_cast<v1::AutomationLevel>(level));
      layer.set_origin(absl::StrCat("Config/", level));
      if (level == v1::AUTOMATION_LEVEL_CONTAINER) layer.set_container("c0");
      if (Chance(90))
        layer.mutable_settings()->set_automation_mode(Chance(95) ? "Enabled" : "Disabled");
      FillWorkloadKeys(*layer.mutable_settings());
      FillSizes(*layer.mutable_settings()->mutable_restrictions());
    }
  }

  void AddLimitRange(v1::ExplainRestrictionsRequest& request) {
    v1::LimitRangeItem& item = *request.add_limit_ranges();
    item.set_origin(absl::StrCat("LimitRange/", request.limit_ranges_size()));
    item.set_type(Chance(70) ? v1::LIMIT_RANGE_TYPE_CONTAINER : v1::LIMIT_RANGE_TYPE_POD);
    Fill(*item.mutable_min(), 20);
    Fill(*item.mutable_max(), 20);
    Fill(*item.mutable_default_limit(), 20);
    Fill(*item.mutable_default_request(), 20);
    if (Chance(15)) item.mutable_max_limit_request_ratio()->set_cpu(Pick({"1", "2", "4"}));
    if (Chance(15)) item.mutable_max_limit_request_ratio()->set_memory(Pick({"1", "2.5"}));
  }

  v1::Resource AnyField() { return static_cast<v1::Resource>(v1::RESOURCE_CPU_REQUEST + Below(4)); }

  void AddQuota(v1::ExplainRestrictionsRequest& request) {
    v1::QuotaEntry& quota = *request.add_quotas();
    quota.set_origin(absl::StrCat("ResourceQuota/", request.quotas_size()));
    quota.set_resource(AnyField());
    const bool cpu = quota.resource() <= v1::RESOURCE_CPU_LIMIT;
    quota.set_hard(absl::StrCat(Pick({1000, 2000, 8000}), cpu ? "m" : "Mi"));
    if (Chance(90)) quota.set_used(Any(cpu));
    quota.set_claimed(Maybe(cpu, 10));
  }

  void AddPodQuota(v1::ExplainRestrictionsRequest& request) {
    v1::OtherQuotaEntry& quota = *request.add_other_quotas();
    quota.set_origin(absl::StrCat("ResourceQuota/pods-", request.other_quotas_size()));
    quota.set_key("pods");
    quota.set_hard("4");
    quota.set_used(Pick({"3", "4", "5"}));
  }

  void AddHpaTarget(v1::ExplainRestrictionsRequest& request) {
    v1::HpaTarget& target = *request.add_hpa_targets();
    target.set_origin(absl::StrCat("HorizontalPodAutoscaler/", request.hpa_targets_size()));
    target.set_resource(Chance(50) ? v1::RESOURCE_CPU : v1::RESOURCE_MEMORY);
    target.set_percent(Pick({50, 80, 200}));
    if (Chance(30)) target.set_container(absl::StrCat("c", Below(3)));
  }

  void AddChange(v1::ExplainRestrictionsRequest& request) {
    v1::ResourceChange& change = *request.add_changes();
    change.mutable_time()->set_seconds(Recently());
    change.set_container(absl::StrCat("c", Below(2)));
    change.set_resource(AnyField());
    change.set_direction(Chance(60) ? v1::CHANGE_DIRECTION_INCREASE
                                    : v1::CHANGE_DIRECTION_DECREASE);
  }

  std::mt19937 random_;
};

}  // namespace kverdict::restrictions
