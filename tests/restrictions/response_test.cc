// The patches, and the order and size of a response.

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "restrictions/answers.h"

namespace kverdict::restrictions {
namespace {

TEST(Patches, AStrategicMergeNullsOnlyALimitThatTheTemplateNames) {
  EXPECT_EQ(
      Explain(Named("a\"b", "2/0 1Gi/-", "1/- 512Mi/-") + Named("same", "1/- -/-", "-/- -/-") +
              Named("init", "1/2 1Gi/1Gi", "-/- -/-",
                    "role: CONTAINER_ROLE_INIT remove_cpu_limit: true"))
          .proposed_patch(),
      R"({"spec":{"template":{"spec":{"containers":[{"name":"a\"b","resources":{)"
      R"("limits":{"cpu":null},"requests":{"cpu":"1","memory":"512Mi"}}}],)"
      R"("initContainers":[{"name":"init","resources":{)"
      R"("limits":{"cpu":null},"requests":{"cpu":"1"}}}]}}}})");
}

TEST(Patches, AJsonPatchCountsPlaceholdersAndKeepsOtherEntries) {
  EXPECT_EQ(Explain("kind: WORKLOAD_KIND_ROLLOUT " +
                    Named("injected", "-/- -/-", "-/- -/-", "injected: true") +
                    Named("mesh", "-/- -/-", "-/- -/-", "injected: true placeholder: true") +
                    App("1/2 1024Mi/-", "-/- -/-", "remove_cpu_limit: true") +
                    Named("init", "-/- -/-", "1/- -/-", "role: CONTAINER_ROLE_INIT"))
                .proposed_patch(),
            R"([{"op":"test","path":"/spec/template/spec/initContainers/0/name","value":"init"},)"
            R"({"op":"add","path":"/spec/template/spec/initContainers/0/resources","value":{}},)"
            R"({"op":"add","path":"/spec/template/spec/initContainers/0/resources/requests",)"
            R"("value":{"cpu":"1"}},)"
            R"({"op":"test","path":"/spec/template/spec/containers/1/name","value":"app"},)"
            R"({"op":"add","path":"/spec/template/spec/containers/1/resources/limits","value":{}},)"
            R"({"op":"add","path":"/spec/template/spec/containers/1/resources/requests",)"
            R"("value":{"cpu":"1","memory":"1024Mi"}}])");
}

TEST(Responses, ListTheTemplatesContainersFirst) {
  const auto idle = [](const char* name, const char* more) {
    return Named(name, "-/- -/-", "-/- -/-", more);
  };
  const Response response =
      Explain(idle("z", "injected: true") + idle("y", "") + idle("x", "") +
              idle("w", "role: CONTAINER_ROLE_SIDECAR") + idle("v", "injected: true"));
  std::string names;
  for (const v1::ContainerSizing& container : response.containers()) names += container.name();
  EXPECT_EQ(names, "wyxvz");
}

TEST(Responses, ListOnlyTheTightestOfManyLimitRanges) {
  std::string text = Cpu("1/2", "1m/-");
  for (int i = 1; i <= 500; ++i) {
    text += Range("CONTAINER", absl::StrCat("min { cpu: '", i, "m' }"), absl::StrCat(i));
  }
  const Response response = Explain(text + Range("CONTAINER", "max { cpu: '1' }", "max"));
  std::vector<std::string> thresholds;
  for (const v1::Restriction& entry : response.restrictions()) {
    thresholds.push_back(entry.threshold());
  }
  EXPECT_EQ(absl::StrJoin(thresholds, " "), "493m 494m 495m 496m 497m 498m 499m 500m 1");
}

TEST(Responses, GrowWithContainersPlusObjectsNotTheirProduct) {
  std::string text = Cpu("1/2", "1m/-") + "replicas: 1 ";
  for (int i = 1; i <= 8; ++i) {
    text += Range("CONTAINER", absl::StrCat("min { cpu: '", 10 + i, "m' }"), absl::StrCat(i));
  }
  for (int i = 1; i < 500; ++i) text += Named(absl::StrCat("c", i), "1/2 -/-", "1m/- -/-");
  EXPECT_EQ(Explain(text).restrictions_size(), 500 + 64);
}

TEST(Responses, ListOnlyTheTightestOfManyQuotas) {
  std::string text = Cpu("1/-", "2/-") + "replicas: 1 " + kBigNode;
  for (int i = 20; i > 0; --i) {
    absl::StrAppend(&text, "quotas { resource: RESOURCE_CPU_REQUEST used: '0' origin: '", i,
                    "' hard: '", i, "m' } ");
  }
  const Response response = Explain(text);
  ASSERT_EQ(response.restrictions_size(), 8);
  EXPECT_EQ(response.restrictions(7).threshold(), "8m");
}

TEST(Responses, TheLargestPodDoesNotOverflow) {
  std::string text = "overhead { memory: '8Pi' } replicas: 2147483647 surge: 2147483647 " +
                     Quota("MEMORY_REQUEST", "8Pi") + App("-/- 1/-", "-/- 8Pi/-") + kBigNode;
  for (int i = 1; i < 1000; ++i) text += Named(absl::StrCat("c", i), "-/- 1/-", "-/- 8Pi/-");
  EXPECT_EQ(Answer(text), "-/- 1/- system.node-capacity=1Ti system.resource-quota=8Pi");
}

}  // namespace
}  // namespace kverdict::restrictions
