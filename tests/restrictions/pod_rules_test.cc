// Steps 7 to 10, just below, at and just above each threshold.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "restrictions/answers.h"

namespace kverdict::restrictions {
namespace {

constexpr int64_t kHour = 3600;
constexpr int64_t kDay = 24 * kHour;

TEST(LimitRanges, AdmitValuesAtTheirBounds) {
  const std::string range = Range(
      "CONTAINER", "min { cpu: '200m' } max { cpu: '3' } max_limit_request_ratio { cpu: '4' }");
  EXPECT_EQ(Answer(range + Cpu("1/2", "200m/800m")), "200m/800m -/-");
  EXPECT_EQ(Answer(range + Cpu("1/2", "199m/800m")), "1/2 -/- system.limit-range=200m");
  EXPECT_EQ(Answer(range + Cpu("1/2", "200m/801m")), "1/2 -/- system.limit-range=4");
  EXPECT_EQ(Answer(range + Cpu("1/2", "-/3")), "1/3 -/-");
  EXPECT_EQ(Answer(range + Cpu("1/2", "-/3001m")), "1/2 -/- system.limit-range=3");
  EXPECT_EQ(Answer(Range("CONTAINER", "max_limit_request_ratio { memory: '2.5' }") +
                   App("-/- 1Gi/-", "-/- 512Mi/-")),
            "-/- 1Gi/- system.limit-range=2500m");
}

TEST(PodTotals, CountInitContainersBesideTheSidecarsBeforeThem) {
  const std::string setup = Named("app", "1/- -/-", "3/- -/-", "role: CONTAINER_ROLE_INIT");
  const std::string main = Named("main", "1/- -/-", "-/- -/-") + "nodes { cpu: '3' memory: '1' } ";
  const std::string sidecar = Named("log", "1m/- -/-", "-/- -/-", "role: CONTAINER_ROLE_SIDECAR");
  const std::string injected =
      Named("mesh", "1m/- -/-", "-/- -/-", "role: CONTAINER_ROLE_SIDECAR injected: true");
  EXPECT_EQ(Answer(setup + sidecar + main), "3/- -/-");
  EXPECT_EQ(Answer(sidecar + setup + main), "1/- -/- system.node-capacity=3");
  EXPECT_EQ(Answer(setup + main + injected), "1/- -/- system.node-capacity=3");
  EXPECT_EQ(Answer(setup + main + "overhead { cpu: '1m' }"), "1/- -/- system.node-capacity=3");
}

TEST(Nodes, ADaemonSetMustFitTheSmallest) {
  const std::string nodes = "nodes { cpu: '2' memory: '9Gi' } nodes { cpu: '9' memory: '2Gi' } ";
  const std::string daemon_set = nodes + "kind: WORKLOAD_KIND_DAEMON_SET ";
  EXPECT_EQ(Answer(nodes + Cpu("1/-", "9/-")), "9/- -/-");
  EXPECT_EQ(Answer(nodes + Cpu("1/-", "9001m/-")), "1/- -/- system.node-capacity=9");
  EXPECT_EQ(Answer(daemon_set + Cpu("1/-", "2/-")), "2/- -/-");
  EXPECT_EQ(Answer(daemon_set + Cpu("1/-", "2001m/-")), "1/- -/- system.node-capacity=2");
}

TEST(Quotas, NeedRoomForTheWholeRollout) {
  const auto within = [](const char* hard, const std::string& workload) {
    return Answer(Cpu("1/-", "2/-") + kBigNode + Quota("CPU_REQUEST", hard) + workload);
  };
  EXPECT_EQ(within("4", "replicas: 3 surge: 1"), "2/- -/-");
  EXPECT_EQ(within("3999m", "replicas: 3 surge: 1"), "1/- -/- system.resource-quota=3999m");
  EXPECT_EQ(within("6", "replicas: 3 surge: 99"), "2/- -/-");
  EXPECT_EQ(within("2", "replicas: 0 surge: 1"), "2/- -/-");
  EXPECT_EQ(within("1999m", "replicas: 0"), "1/- -/- system.resource-quota=1999m");
  EXPECT_EQ(within("5999m", "replicas: 3 kind: WORKLOAD_KIND_JOB"),
            "1/- -/- system.resource-quota=5999m");
  EXPECT_EQ(within("1e30", "replicas: 2147483647"), "2/- -/-");
  EXPECT_EQ(Answer(Cpu("1/2", "-/9T") + Quota("CPU_LIMIT", "1T") + "replicas: 2147483647"),
            "1/2 -/- system.resource-quota=1T");
}

TEST(Quotas, KeepEveryChangeWhileAContainerLacksTheirField) {
  const std::string lowered = Cpu("2/-", "1/-") + "replicas: 1 ";
  EXPECT_EQ(Answer(lowered + Quota("MEMORY_LIMIT", "1Ti")), "2/- -/- system.resource-quota");
  EXPECT_EQ(Answer(lowered + Quota("CPU_REQUEST", "9") +
                   Named("gone", "-/- -/-", "-/- -/-", "injected: true not_found: true")),
            "1/- -/-");
}

TEST(Quotas, CountAFirstLimitAsGrowth) {
  const std::string first_limit = Cpu("1/-", "-/2") + "replicas: 1 ";
  EXPECT_EQ(Answer(first_limit + Quota("CPU_LIMIT", "2")), "1/2 -/-");
  EXPECT_EQ(Answer(first_limit + Quota("CPU_LIMIT", "1999m")),
            "1/- -/- system.resource-quota=1999m");
}

TEST(Quotas, NoteWhenNoExtraPodFits) {
  const std::string lowered = Cpu("2/-", "1/-") + "replicas: 1 ";
  EXPECT_EQ(Answer(lowered + "surge: 1 " + Quota("CPU_REQUEST", "1")), "1/- -/-");
  EXPECT_EQ(Answer(lowered + "surge: 1 " + Quota("CPU_REQUEST", "999m")),
            "1/- -/- system.quota-no-room-to-surge=999m");
  EXPECT_EQ(Answer(lowered + Quota("CPU_REQUEST", "999m")), "1/- -/-");
}

std::string Hpa(absl::string_view more = "") {
  return absl::StrCat("hpa_targets { resource: RESOURCE_CPU percent: 50 ", more, " } ");
}

TEST(Hpas, TolerateATenthAboveTheTarget) {
  EXPECT_EQ(Answer(Hpa() + Cpu("2/-", "1/-", "usage { cpu: '559m' }")), "1/- -/-");
  EXPECT_EQ(Answer(Hpa() + Cpu("2/-", "1/-", "usage { cpu: '560m' }")),
            "2/- -/- system.hpa-utilization=50");
  EXPECT_EQ(Answer(Hpa("usage: '559m'") + Cpu("2/-", "1/-")), "1/- -/-");
  EXPECT_EQ(Answer(Hpa("usage: '560m'") + Cpu("2/-", "1/-")), "2/- -/- system.hpa-utilization=50");
  EXPECT_EQ(Answer(Hpa("usage: '9'") + Cpu("2/-", "1/-", "usage { cpu: '0' }")), "1/- -/-");
  EXPECT_EQ(Answer(Hpa() + Cpu("2/-", "1/-") + Named("bare", "-/- -/-", "-/- -/-")), "1/- -/-");
}

TEST(Hpas, BlameASidecarOnlyAboveTheTarget) {
  const auto with_sidecar_using = [](const std::string& usage) {
    return Answer(
        Hpa() + Cpu("2/-", "1/-", "usage { cpu: '1' }") +
        Named("idle", "0/- -/-", "-/- -/-", "injected: true usage { cpu: '0' }") +
        Named("mesh", "100m/- -/-", "-/- -/-", "injected: true usage { cpu: '" + usage + "' }"));
  };
  EXPECT_EQ(with_sidecar_using("50m"), "2/- -/- system.hpa-utilization=50");
  EXPECT_EQ(with_sidecar_using("51m"), "2/- -/- system.hpa-sidecar=50");
}

TEST(Hpas, ANamedTargetKeepsOnlyItsContainerAndThePodIsCheckedAgain) {
  const std::string worker = Named("worker", "2/- -/-", "1/- -/-") + Hpa("container: 'worker'");
  EXPECT_EQ(Answer(worker + Cpu("2/-", "1/-")), "1/- -/- system.hpa-usage-unknown=50");
  EXPECT_EQ(Answer(worker + Cpu("1/-", "2/-") + "nodes { cpu: '3' memory: '1' }"),
            "1/- -/- system.hpa-usage-unknown=50 system.node-capacity=3");
  EXPECT_EQ(Answer(Hpa("container: 'absent'") + Cpu("2/-", "1/-")), "1/- -/-");
}

TEST(Delays, DecreasesWaitADayAfterALimitRemoval) {
  const auto removed = [](const char* current, const char* wanted, int64_t when) {
    return Answer(Cpu(current, wanted, "cpu_limit_remove_time " + At(when)) + kBigNode);
  };
  EXPECT_EQ(removed("2/-", "1/-", 1 - kDay),
            "2/- -/- system.recent-cpu-limit-removal-holds-cpu due 1");
  EXPECT_EQ(removed("2/-", "1/-", -kDay), "1/- -/-");
  EXPECT_EQ(removed("2/-", "3/-", 0), "3/- -/-");
  EXPECT_EQ(removed("2/4", "1/-", 0), "1/4 -/-");
}

TEST(Delays, CapsCountFromTheStartOfTheDayAndWeek) {
  const auto after = [](const std::string& caps, const std::string& changes) {
    return Answer(
        Cpu("1/-", "2/-") + changes +
        Automated(CpuRequest("cpu_runaway_detection { max_cpu_request_increase_iterations {" +
                             caps + "} }")));
  };
  const auto rose = [](int64_t when) { return Changed(when, "CPU_REQUEST", "INCREASE"); };
  const int64_t midnight = -12 * kHour;
  const int64_t monday = midnight - 2 * kDay;
  EXPECT_EQ(after("daily: 1", rose(midnight - 1)), "2/- -/-");
  EXPECT_EQ(after("daily: 1", rose(midnight)),
            "1/- -/- user.cpu-request-daily-increases=1 due 43200");
  EXPECT_EQ(after("weekly: 1", rose(monday - 1)), "2/- -/-");
  EXPECT_EQ(after("weekly: 1", rose(monday)),
            "1/- -/- user.cpu-request-weekly-increases=1 due 388800");
  EXPECT_EQ(after("daily: 0", ""), "1/- -/- user.cpu-request-daily-increases=0");
  EXPECT_EQ(after("daily: 1", Changed(midnight, "CPU_REQUEST", "INCREASE", "other") +
                                  Changed(midnight, "CPU_LIMIT", "INCREASE") +
                                  Changed(midnight, "CPU_REQUEST", "DECREASE")),
            "2/- -/-");
}

TEST(Delays, CapsHaveDefaults) {
  const auto rules_after = [](int count, int64_t when) {
    std::string text = Automated() + App("1/- 1Gi/1Gi", "2/- -/2Gi");
    for (int i = 0; i < count; ++i) {
      text += Changed(when, "CPU_REQUEST", "INCREASE") + Changed(when, "MEMORY_LIMIT", "INCREASE");
    }
    return Answer(text);
  };
  EXPECT_EQ(rules_after(2, -kHour), "2/- 1Gi/2Gi");
  EXPECT_EQ(rules_after(3, -kHour),
            "1/- 1Gi/1Gi user.cpu-request-daily-increases=3 user.memory-limit-daily-increases=3 "
            "due 43200");
  EXPECT_EQ(rules_after(5, -kDay), "2/- 1Gi/2Gi");
  EXPECT_EQ(rules_after(6, -kDay), "1/- 1Gi/2Gi user.cpu-request-weekly-increases=6 due 388800");
  EXPECT_THAT(rules_after(7, -kDay), testing::HasSubstr("user.memory-limit-weekly-increases=7"));
}

TEST(Delays, FrequenciesDependOnTheKindAndTheDirection) {
  const auto lowered = [](const std::string& kind, int64_t last) {
    return Answer(Automated() + Cpu("2/-", "1/-") + "kind: WORKLOAD_KIND_" + kind + " " +
                  Changed(last, "MEMORY_LIMIT", "DECREASE", "other"));
  };
  EXPECT_EQ(lowered("DEPLOYMENT", -1800), "1/- -/-");
  EXPECT_EQ(lowered("DEPLOYMENT", -1799), "2/- -/- user.decrease-frequency due 1");
  EXPECT_EQ(lowered("DEPLOYMENT", 200), "2/- -/- user.decrease-frequency due 2000");
  EXPECT_EQ(lowered("DAEMON_SET", 1 - 4 * kHour), "2/- -/- user.decrease-frequency due 1");
  EXPECT_EQ(lowered("STATEFUL_SET", 1 - kDay), "2/- -/- user.decrease-frequency due 1");
  const std::string raised = "kind: WORKLOAD_KIND_STATEFUL_SET " + Automated() + Cpu("1/-", "2/-");
  EXPECT_EQ(Answer(raised + Changed(-1800, "CPU_LIMIT", "INCREASE")), "2/- -/-");
  EXPECT_EQ(Answer(raised + Changed(-1799, "CPU_LIMIT", "INCREASE")),
            "1/- -/- user.increase-frequency due 1");
}

TEST(Delays, TheWindowBindsAllButUrgentIncreases) {
  const std::string lowered = Cpu("2/-", "1/-");
  EXPECT_EQ(Answer(lowered + Automated(Window("wednesday { windows: '12:00-12:00' }"))), "1/- -/-");
  EXPECT_EQ(Answer(lowered + Automated(Window("wednesday { windows: '12:01-11:59' }"))),
            "2/- -/- user.maintenance-window due 60");
  EXPECT_EQ(Answer(lowered + Automated(Window(""))), "1/- -/-");
  EXPECT_EQ(Answer(lowered + Automated(Window("monday {}"))), "2/- -/- user.maintenance-window");

  const std::string closed =
      Automated(Window("monday {}", "maintenance_window_ignored_min_resiliency_level: 'Medium'"));
  const std::string risk = "resiliency_risk: RESILIENCY_RISK_";
  EXPECT_EQ(Answer(closed + Cpu("1/-", "2/-") + risk + "LOW"),
            "1/- -/- user.maintenance-window user.resiliency-below-threshold=Medium");
  EXPECT_EQ(Answer(closed + Cpu("1/-", "2/-") + risk + "MEDIUM"), "2/- -/-");
  EXPECT_EQ(Answer(closed + Cpu("1/-", "2/-") + risk + "HIGH"), "2/- -/-");
  EXPECT_EQ(Answer(closed + lowered + risk + "HIGH"), "2/- -/- user.maintenance-window");
}

TEST(Delays, WhatGoesAheadMustBeValidByItself) {
  const std::string no_higher_limit = Automated(
      Memory("limit { memory_leak_detection { max_memory_increase_iterations { daily: 0 } } }"));
  EXPECT_EQ(Answer(no_higher_limit + App("-/- 1Gi/2Gi", "-/- 3Gi/4Gi")),
            "-/- 2Gi/2Gi system.request-above-limit=2Gi user.memory-limit-daily-increases=0");
  const std::string no_higher_request = Automated(
      CpuRequest("cpu_runaway_detection { max_cpu_request_increase_iterations { daily: 0 } }"));
  EXPECT_EQ(Answer(no_higher_request + Cpu("1/2", "2/-", "scale_limits: true")),
            "1/2 -/- user.cpu-request-daily-increases=0");
}

TEST(Blocks, OutrankDelaysAndLeaveAProposal) {
  const Response response = Explain(Automated() + Cpu("2/-", "1/-") + "on_delete: true " +
                                    Changed(0, "CPU_REQUEST", "DECREASE"));
  EXPECT_EQ(response.status(), v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER);
  EXPECT_FALSE(response.has_next_eligible_time());
  EXPECT_EQ(response.patch(), "");
  EXPECT_THAT(response.proposed_patch(), testing::HasSubstr(R"("cpu":"1")"));
}

}  // namespace
}  // namespace kverdict::restrictions
