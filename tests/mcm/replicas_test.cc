#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/mcm/rules.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kverdict/mcm.h"
#include "mcm/invariants.h"
#include "support/proto.h"

namespace kverdict::mcm {
namespace {

using Request = v1::ComputeMcmReplicasRequest;
using Response = v1::ComputeMcmReplicasResponse;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Request Facts(const std::string& text) {
  return test::ParseText<Request>("now { seconds: 1773144000 } " + text);
}

Response Decided(const Request& request) {
  Response response;
  EXPECT_EQ(ComputeMcmReplicas(request, response), absl::OkStatus()) << test::ToText(request);
  return response;
}

std::string Last(const std::string& type, const std::string& state = "PROCESSING") {
  return absl::StrCat("last_operation_type: SHOOT_OPERATION_", type,
                      " last_operation_state: SHOOT_OPERATION_STATE_", state, " ");
}

// The replicas, then the findings' rules without their prefix.
std::string Summary(const Response& response) {
  std::string summary = absl::StrCat(response.replicas());
  for (const v1::Finding& finding : response.findings()) {
    absl::StrAppend(&summary, " ", finding.rule().substr(sizeof("mcm")));
  }
  return summary;
}

TEST(McmReplicas, FirstMatchingRuleDecidesAndRemarksFollowInOrder) {
  const std::string enabled = "hibernation_enabled: true ";
  const std::string asleep = enabled + "hibernated: true ";
  const std::string none = "machines {} ";
  const std::string replica = "machines { deployment_replicas: 1 } ";
  const std::string object = "machines { machine_objects: 1 } ";
  const std::string held = "deployment { replicas: 0 meltdown_protection: true } ";
  const std::string reconcile = Last("RECONCILE");
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"workerless: true deleting: true", "0 workerless legacy-differs"},
      {"workerless: true " + object, "1 machines-exist"},
      {"deleting: true force_deletion: true " + replica, "0 force-deletion legacy-differs"},
      {"force_deletion: true", "1 awake"},
      {"deleting: true " + asleep + Last("MIGRATE") + replica, "1 deleting legacy-differs"},
      {Last("DELETE") + held, "1 deleting"},
      {Last("MIGRATE", "FAILED") + asleep + replica, "0 migrating"},
      {reconcile + held + object, "0 meltdown-protection legacy-differs"},
      {reconcile + held, "0 meltdown-protection machines-unknown legacy-differs"},
      {reconcile + replica + "deployment { replicas: 2 meltdown_protection: true }",
       "2 meltdown-protection legacy-differs"},
      {reconcile + held + none, "1 awake"},
      {Last("CREATE") + held + replica, "1 machines-exist"},
      {reconcile + held + replica + "hibernated: true", "1 machines-exist"},
      {reconcile + held + replica + enabled, "1 machines-exist scaled-down"},
      {reconcile + replica + enabled + "deployment { replicas: 1 }", "1 machines-exist"},
      {reconcile + replica + "api_server_scaled_down: true",
       "1 machines-exist meltdown-unchecked api-server-down"},
      {reconcile + asleep + object + held + "api_server_scaled_down: true",
       "1 machines-exist scaled-down api-server-down legacy-stuck"},
      {Last("RESTORE") + replica, "1 machines-exist"},
      {Last("RESTORE") + object, "0 restoring legacy-differs"},
      {Last("MIGRATE", "ABORTED"), "0 restoring machines-unknown legacy-differs"},
      {Last("RESTORE") + asleep, "0 hibernated machines-unknown"},
      {Last("RESTORE") + enabled, "1 hibernating"},
      {Last("RESTORE") + "hibernated: true", "1 waking-up"},
      {Last("RESTORE", "SUCCEEDED"), "1 awake meltdown-unchecked"},
      {reconcile + asleep, "1 machines-unknown legacy-differs"},
      {enabled, "1 machines-unknown legacy-differs"},
      {reconcile + asleep + none + "api_server_scaled_down: true", "0 hibernated"},
      {Last("RECONCILE", "SUCCEEDED") + asleep, "0 hibernated no-machines-inferred"},
      {enabled + "never_started: true", "0 created-hibernated no-machines-inferred"},
      {Last("CREATE", "ERROR") + enabled + none, "0 created-hibernated"},
      {Last("CREATE", "SUCCEEDED") + enabled + none, "1 hibernating"},
      {Last("RECONCILE", "SUCCEEDED") + "hibernated: true", "1 waking-up"},
  };
  for (const auto& [facts, expected] : rows) {
    EXPECT_EQ(Summary(Decided(Facts(facts))), expected) << facts;
  }
}

TEST(McmReplicas, MessagesHoldTheCounts) {
  const Response response =
      Decided(Facts("machines { deployment_replicas: 37 machine_objects: 1 }"));
  EXPECT_THAT(response.findings(0).message(), HasSubstr("37 replicas"));
  EXPECT_THAT(response.findings(0).message(), HasSubstr("1 Machine object "));
}

TEST(McmReplicas, NamespaceStaysOneWordOfTheCommand) {
  Request request = Facts("hibernation_enabled: true");
  EXPECT_THAT(Decided(request).findings(0).remedy(), HasSubstr(" -n NAMESPACE "));
  request.set_control_plane_namespace("a; b");
  EXPECT_THAT(Decided(request).findings(0).remedy(), HasSubstr(" -n 'a; b' "));
  request.set_control_plane_namespace(std::string(257, 'n'));
  EXPECT_THAT(Decided(request).findings(0).remedy(), HasSubstr(" " + std::string(256, 'n') + " "));
}

TEST(McmReplicas, BadFactsAreNamedAndLeaveNoAnswer) {
  const std::vector<std::pair<Request, std::string>> rows = {
      {Request(), "now"},
      {Facts("last_operation_type: 6"), "last_operation_type"},
      {Facts("last_operation_state: -1"), "last_operation_state"},
      {Facts("machines { deployment_replicas: -1 }"), "machines.deployment_replicas"},
      {Facts("machines { machine_objects: -1 }"), "machines.machine_objects"},
      {Facts("deployment {}"), "deployment.replicas"},
      {Facts("deployment { replicas: -1 }"), "deployment.replicas"},
  };
  for (const auto& [request, path] : rows) {
    Response response = Decided(Facts(""));
    const absl::Status status = ComputeMcmReplicas(request, response);
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << path;
    EXPECT_THAT(std::string(status.message()), StartsWith(path + ": "));
    EXPECT_FALSE(response.has_replicas()) << path;
  }
}

// Counts matter only as 0 or more, so these requests stand for every valid one.
constexpr int kCombinations =
    512 * v1::ShootOperation_ARRAYSIZE * v1::ShootOperationState_ARRAYSIZE * 5 * 5;

Request Combination(int number) {
  const auto digit = [&number](int base) { return std::exchange(number, number / base) % base; };
  Request request;
  request.mutable_now()->set_seconds(1);
  request.set_hibernation_enabled(digit(2) == 1);
  request.set_hibernated(digit(2) == 1);
  request.set_never_started(digit(2) == 1);
  request.set_deleting(digit(2) == 1);
  request.set_force_deletion(digit(2) == 1);
  request.set_workerless(digit(2) == 1);
  request.set_migration_due(digit(2) == 1);
  request.set_self_hosted(digit(2) == 1);
  request.set_api_server_scaled_down(digit(2) == 1);
  request.set_last_operation_type(
      static_cast<v1::ShootOperation>(digit(v1::ShootOperation_ARRAYSIZE)));
  request.set_last_operation_state(
      static_cast<v1::ShootOperationState>(digit(v1::ShootOperationState_ARRAYSIZE)));
  if (const int machines = digit(5); machines < 4) {
    request.mutable_machines()->set_deployment_replicas(machines % 2);
    request.mutable_machines()->set_machine_objects(machines / 2);
  }
  if (const int deployment = digit(5); deployment < 4) {
    request.mutable_deployment()->set_replicas(deployment % 2);
    request.mutable_deployment()->set_meltdown_protection(deployment >= 2);
  }
  return request;
}

TEST(McmReplicas, InvariantsHoldForEveryCombinationOfFacts) {
  std::set<std::string> fired;
  for (int number = 0; number < kCombinations; ++number) {
    const Request request = Combination(number);
    const Response response = Decided(request);
    ASSERT_EQ(Violation(request, response), "") << test::ToText(request);
    for (const v1::Finding& finding : response.findings()) fired.insert(finding.rule());
  }
  EXPECT_EQ(fired.size(), rules::mcm::kAll.size());
}

TEST(McmReplicas, InvariantRejectsWhatTheLegacyFunctionAnswered) {
  const Request request = Facts("hibernation_enabled: true machines { deployment_replicas: 2 }");
  Response response = Decided(request);
  response.set_replicas(response.legacy_replicas());
  EXPECT_THAT(Violation(request, response), HasSubstr("0 replicas"));
}

}  // namespace
}  // namespace kverdict::mcm
