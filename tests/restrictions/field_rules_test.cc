// Steps 1 to 6, just below, at and just above each threshold.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "restrictions/answers.h"

namespace kverdict::restrictions {
namespace {

TEST(CurrentValues, AreDefaultedAsForANewPod) {
  EXPECT_EQ(Answer(App("-/1 -/0", "-/- -/-")), "1/1 0/-");
  EXPECT_EQ(Answer(Cpu("0/1", "-/-")), "0/1 -/-");
  const std::string none = Cpu("-/-", "-/-");
  EXPECT_EQ(Answer(none + Range("CONTAINER", "max { cpu: '2' } min { cpu: '1' }")), "2/2 -/-");
  EXPECT_EQ(Answer(none + Range("CONTAINER", "min { cpu: '1' }")), "1/- -/-");
  EXPECT_EQ(Answer(none + Range("POD", "max { cpu: '2' }")), "-/- -/-");
  EXPECT_EQ(Answer(none + Range("CONTAINER", "default_limit { cpu: '3' }", "b") +
                   Range("CONTAINER", "default_request { cpu: '1' }", "a")),
            "1/3 -/-");
  EXPECT_EQ(Answer(Cpu("-/-", "-/-", "injected: true") + Named("main", "-/- -/-", "-/- -/-") +
                   Range("CONTAINER", "max { cpu: '2' }")),
            "-/- -/-");
}

TEST(Mode, KeysCountOnlyInTheirLayers) {
  const auto status = [](const std::string& layers) {
    return Explain(Cpu("1/-", "500m/-") + layers).status();
  };
  EXPECT_EQ(status(Layer("CLUSTER", "automation_mode: 'Enabled'")),
            v1::AUTOMATION_STATUS_NOT_ENABLED);
  EXPECT_EQ(status(Layer("CLUSTER", "cleanup_all_automation: true")),
            v1::AUTOMATION_STATUS_STOPPED);
  EXPECT_EQ(status(Automated("stop_all_automation: true")), v1::AUTOMATION_STATUS_ACTIVE);
  EXPECT_EQ(
      status(Automated() + Layer("CONTAINER", "automation_mode: 'Disabled'", "container: 'app'")),
      v1::AUTOMATION_STATUS_ACTIVE);
}

TEST(Mode, SelectorsComeWholeFromTheHighestLayer) {
  const std::string base = Cpu("1/-", "-/-") + Layer("NAMESPACE", R"(workload_label_selectors {
        selectors { key: 'tier' value: 'web' allow_automation: true } })");
  EXPECT_TRUE(Explain(base + Automated() + "labels { key: 'tier' value: 'web' }").automated());
  EXPECT_FALSE(Explain(base + Automated() + "labels { key: 'tier' value: 'db' }").automated());
  EXPECT_FALSE(Explain(base + Automated()).automated());
  EXPECT_TRUE(Explain(base + Automated("workload_label_selectors {}")).automated());
}

TEST(Clamps, FireOnlyStrictlyBeyondTheBound) {
  const std::string bounds = Automated(CpuRequest("minimum_cores: 0.2 maximum_cores: 2"));
  EXPECT_EQ(Answer(bounds + Cpu("1/-", "199m/-")), "200m/- -/- user.cpu-request-minimum=200m");
  EXPECT_EQ(Answer(bounds + Cpu("1/-", "200m/-")), "200m/- -/-");
  EXPECT_EQ(Answer(bounds + Cpu("1/-", "2/-")), "2/- -/-");
  EXPECT_EQ(Answer(bounds + Cpu("1/-", "2001m/-")), "2/- -/- user.cpu-request-maximum=2");

  const char* vpa = "vpa_policy { min_allowed { cpu: '100m' } max_allowed { cpu: '3' } }";
  EXPECT_EQ(Answer(Cpu("5/-", "99m/-", vpa)), "100m/- -/- vpa.min-allowed=100m");
  EXPECT_EQ(Answer(Cpu("5/-", "100m/-", vpa)), "100m/- -/-");
  EXPECT_EQ(Answer(Cpu("5/-", "3/4", vpa)), "3/4 -/-");
  EXPECT_EQ(Answer(Cpu("5/-", "3001m/-", vpa)), "3/- -/- vpa.max-allowed=3");
  EXPECT_EQ(Answer(Cpu("5/-", "4/-", "vpa_policy { max_allowed { cpu: '0' } }")), "4/- -/-");
  EXPECT_EQ(Answer(bounds + Cpu("1/-", "50m/-", vpa)),
            "200m/- -/- user.cpu-request-minimum=200m vpa.min-allowed=100m");
}

TEST(Clamps, RoundToTheNearestUnitWithHalvesUp) {
  const auto maximum = [](const std::string& settings) {
    return Explain(App("9/- 9Gi/-", "8/- 8Gi/-") + Automated(settings)).restrictions(0).threshold();
  };
  EXPECT_EQ(maximum(CpuRequest("maximum_cores: 1.0004999")), "1");
  EXPECT_EQ(maximum(CpuRequest("maximum_cores: 1.0005")), "1001m");
  EXPECT_EQ(maximum(CpuRequest("maximum_cores: 1.001")), "1001m");
  EXPECT_EQ(maximum(CpuRequest("maximum_cores: 1e-9")), "1m");
  EXPECT_EQ(maximum(Memory("request { maximum_gib: 1.00048828125 }")), "1025Mi");
  EXPECT_EQ(maximum(Memory("request { maximum_gib: 1.00048828 }")), "1Gi");
}

TEST(Holds, StopAtTheOriginalValue) {
  const std::string fixed =
      Automated(CpuRequest("increase_enabled: false decrease_enabled: false"));
  const char* higher = "original { cpu_request: '2' }";
  const char* lower = "original { cpu_request: '500m' }";
  EXPECT_EQ(Answer(fixed + Cpu("1/-", "2/-", higher)), "2/- -/-");
  EXPECT_EQ(Answer(fixed + Cpu("1/-", "2001m/-", higher)),
            "2/- -/- user.cpu-request-increase-disabled=2");
  EXPECT_EQ(Answer(fixed + Cpu("1/-", "500m/-", lower)), "500m/- -/-");
  EXPECT_EQ(Answer(fixed + Cpu("1/-", "499m/-", lower)),
            "500m/- -/- user.cpu-request-decrease-disabled=500m");
  EXPECT_EQ(Answer(fixed + Cpu("1/-", "500m/-", "original { cpu_request: '0' }")),
            "1/- -/- user.cpu-request-decrease-disabled=1");
}

TEST(Holds, TheBoundNearestToTheCurrentValueWins) {
  const std::string request = Automated(Memory("request { decrease_enabled: false }"));
  const auto with_original = [](const std::string& original) {
    return App("-/- 4Gi/-", "-/- 100Mi/-",
               "args: '-Xmx2g' original { memory_request: '" + original + "' }");
  };
  EXPECT_EQ(Answer(request + with_original("1Gi")),
            "-/- 2Gi/- system.jvm-heap=2Gi user.memory-request-decrease-disabled=1Gi");
  EXPECT_EQ(Answer(request + with_original("3Gi")),
            "-/- 3Gi/- system.jvm-heap=2Gi user.memory-request-decrease-disabled=3Gi");
}

TEST(Holds, ThrottlingNeedsFivePercentUnderAKeptLimit) {
  const std::string keep =
      Automated("restrictions { cpu_management { limit { keep_limit: true } } }");
  EXPECT_EQ(Answer(keep + Cpu("1/2", "500m/-", "cpu_throttled_percent: 4.99")), "500m/2 -/-");
  EXPECT_EQ(Answer(keep + Cpu("1/2", "500m/-", "cpu_throttled_percent: 5")),
            "1/2 -/- user.keep-cpu-limit-throttling=1");
  EXPECT_EQ(Answer(keep + Cpu("1/-", "500m/-", "cpu_throttled_percent: 50")), "500m/- -/-");
  EXPECT_EQ(Answer(Cpu("1/2", "500m/-", "cpu_throttled_percent: 50")), "500m/2 -/-");
}

TEST(Holds, ADaemonSetMayLoseItsCpuLimitButNotRaiseIt) {
  const std::string daemon_set = "kind: WORKLOAD_KIND_DAEMON_SET " + Automated();
  EXPECT_EQ(Answer(daemon_set + Cpu("1/2", "-/-", "remove_cpu_limit: true")), "1/- -/-");
  EXPECT_EQ(Answer(daemon_set + Cpu("1/2", "-/3")), "1/2 -/- system.daemonset-decrease-only=2");
  EXPECT_EQ(Answer(daemon_set + Cpu("1/2", "-/3", "original { cpu_limit: '3' }")), "1/3 -/-");
}

TEST(Holds, WasteMustReachTheThreshold) {
  const auto with = [](const std::string& threshold, const std::string& waste) {
    return Answer(
        Cpu("1/-", "500m/-") + (waste.empty() ? "" : "monthly_waste_usd: " + waste + " ") +
        Automated(threshold.empty()
                      ? ""
                      : "restrictions { workload_min_waste_usd_per_month: " + threshold + " }"));
  };
  EXPECT_EQ(with("", "4.99"), "1/- -/- user.waste-below-threshold=5");
  EXPECT_EQ(with("", "5"), "500m/- -/-");
  EXPECT_EQ(with("", ""), "500m/- -/-");
  EXPECT_EQ(with("7.5", ""), "1/- -/- user.waste-below-threshold=7.5");
  EXPECT_EQ(with("1e6", "7.6"), "1/- -/- user.waste-below-threshold=1000000");
  EXPECT_EQ(with("0", ""), "500m/- -/-");
  EXPECT_EQ(with("-1", "0"), "500m/- -/-");
}

TEST(Jvm, TheHeapBoundsTheRequestAndAQuarterMoreTheLimit) {
  const char* heap = "args: '-Xmx1001m'";
  EXPECT_EQ(Answer(App("-/- 4Gi/4Gi", "-/- 1001Mi/1252Mi", heap)), "-/- 1001Mi/1252Mi");
  EXPECT_EQ(Answer(App("-/- 4Gi/4Gi", "-/- 1000Mi/1251Mi", heap)),
            "-/- 1001Mi/1252Mi system.jvm-heap=1001Mi system.jvm-heap=1001Mi");
  EXPECT_EQ(Answer(App("-/- 100Mi/-", "-/- -/1Gi", heap)),
            "-/- 100Mi/1252Mi system.jvm-heap=1001Mi");
}

TEST(Jvm, OptionsAreReadAsTheJvmDoes) {
  const auto heap = [](const std::string& options) {
    const Response response = Explain(App("-/- 4Ti/-", "-/- 1/-", options));
    return response.restrictions().empty() ? "" : response.restrictions(0).threshold();
  };
  const auto env = [](const std::string& name, const std::string& value) {
    return "env { name: '" + name + "' value: '" + value + "' } ";
  };
  EXPECT_EQ(heap("args: ['-Xmx2G', '-XX:MaxHeapSize=1t', '-Xmx2048']"), "2Ki");
  EXPECT_EQ(heap("args: ['-Xmx1g', '-XX:InitialHeapSize=3G', '-Xms2g']"), "2Gi");
  EXPECT_EQ(heap(R"(command: ['sh', '-c', 'java\t"-Xmx64K";true'])"), "64Ki");
  EXPECT_EQ(
      heap("args: ['-Xmx1g', '-Xmx', '-Xmxg', '-Xmx1.5g', '-Xmx2gb', '-Xmx$(H)', 'a=-Xmx3g']"),
      "1Gi");
  EXPECT_EQ(heap("args: '-Xmx99999999999999999999999t'"), "8Pi");
  EXPECT_EQ(heap(env("JDK_JAVA_OPTIONS", "-Xmx2g") + env("JAVA_TOOL_OPTIONS", "-Xmx3g")), "2Gi");
  EXPECT_EQ(heap(env("JAVA_OPTS", "-Xmx1g") + env("JDK_JAVA_OPTIONS", "-Xmx2g")), "1Gi");
  EXPECT_EQ(heap(env("_JAVA_OPTIONS", "-Xmx1g") + "args: '-Xmx2g'"), "1Gi");
  EXPECT_EQ(heap(env("JAVA_OPTS", "-Xms2g") + env("JAVA_OPTS", "-Xmx1g")), "1Gi");
  EXPECT_EQ(heap(env("CATALINA_OPTS", "-Xmx2g") + "args: '-Xmx1g'"), "2Gi");
  EXPECT_EQ(heap(env("CATALINA_OPTS", "-Xmx2g") + "args: '-Xmx3g'"), "3Gi");
  for (const std::string reference : {"$(B)", "${B}", "$B"}) {
    EXPECT_EQ(heap(env("A", "2") + env("B", "$(A)g") + "args: '-Xmx" + reference + "'"), "2Gi");
  }
  EXPECT_EQ(heap(env("B", "-Xmx$(A)") + env("A", "2g")), "");
  EXPECT_EQ(heap(env("A", "2g") + "args: '-Xmx$$(A)'"), "");
  std::string doubling = env("A", "-Xmx1g ");
  for (int i = 0; i < 100; ++i) doubling += env("A", "$(A)$(A)");
  EXPECT_EQ(heap(doubling), "1Gi");
}

TEST(Significance, TakesFivePercentAndTenUnits) {
  EXPECT_EQ(Answer(Cpu("1/-", "951m/-")), "1/- -/- system.insignificant-change=1");
  EXPECT_EQ(Answer(Cpu("1/-", "950m/-")), "950m/- -/-");
  EXPECT_EQ(Answer(Cpu("1/2", "-/2099m")), "1/2 -/- system.insignificant-change=2");
  EXPECT_EQ(Answer(Cpu("1/2", "-/2100m")), "1/2100m -/-");
  EXPECT_EQ(Answer(Cpu("20m/-", "11m/-")), "20m/- -/- system.insignificant-change=20m");
  EXPECT_EQ(Answer(Cpu("20m/-", "10m/-")), "10m/- -/-");
  EXPECT_EQ(Answer(App("-/- 20Mi/-", "-/- 10485761/-")),
            "-/- 20Mi/- system.insignificant-change=20Mi");
  EXPECT_EQ(Answer(App("-/- 20Mi/-", "-/- 10Mi/-")), "-/- 10Mi/-");
  EXPECT_EQ(Answer(Cpu("0/-", "1m/-") + kBigNode), "1m/- -/- system.qos-class-changes");
}

TEST(ScaledLimits, FollowTheRequest) {
  const auto scaled = [](const char* current, const char* request) {
    return Answer(Cpu(current, request, "scale_limits: true") + kBigNode);
  };
  EXPECT_EQ(scaled("300m/1", "100m/-"), "100m/333m -/-");
  EXPECT_EQ(scaled("300m/-", "100m/-"), "100m/- -/-");
  EXPECT_EQ(scaled("0/1", "100m/-"), "100m/100m -/-");
  EXPECT_EQ(scaled("1m/1T", "1k/-"), "1k/9007199254740992m -/-");
}

TEST(Pairs, MeetWithoutPassingEachOther) {
  EXPECT_EQ(Answer(Cpu("1/2", "2/-") + kBigNode), "2/2 -/-");
  EXPECT_EQ(Answer(Cpu("1/2", "2001m/-") + kBigNode), "2/2 -/- system.request-above-limit=2");
  EXPECT_EQ(Answer(Cpu("1/2", "-/999m")), "1/1 -/- system.request-above-limit=1");
  EXPECT_EQ(Answer(Cpu("1/1020m", "2/-")),
            "1/1020m -/- system.insignificant-change=1 system.request-above-limit=1020m");
  EXPECT_EQ(Answer(Cpu("3/1", "2/-")), "3/1 -/- system.request-above-limit");
  EXPECT_EQ(Answer(Cpu("3/1", "1/-")), "1/1 -/-");
  EXPECT_EQ(Answer(Cpu("-/-", "-/1")), "-/- -/- system.limit-without-request");
}

}  // namespace
}  // namespace kverdict::restrictions
