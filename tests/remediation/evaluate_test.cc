#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kverdict/remediation.h"
#include "remediation/invariants.h"
#include "support/proto.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict {
namespace {

using Request = v1::EvaluateRemediationRequest;
using Response = v1::EvaluateRemediationResponse;
using ::testing::HasSubstr;

const std::string kNow = "now { seconds: 10000 } ";
const std::string kOpenShift = "dialect: REMEDIATION_DIALECT_OPENSHIFT ";
const std::string kClusterApi = "dialect: REMEDIATION_DIALECT_CLUSTER_API ";
const std::string kReady =
    kClusterApi + "cluster { control_plane_initialized: true infrastructure_ready: true } ";
const std::string kPresent = "node_state: NODE_STATE_PRESENT ";
const std::string kNotJoined = "node_state: NODE_STATE_NOT_JOINED ";
const std::string kDeleted = "node_state: NODE_STATE_DELETED ";

Response Decide(const std::string& text) {
  const auto request = test::ParseText<Request>(kNow + text);
  Response response;
  const absl::Status status = EvaluateRemediation(request, response);
  EXPECT_TRUE(status.ok()) << status << "\n" << text;
  EXPECT_EQ(test::RemediationViolation(request, response), "") << text;
  return response;
}

// The one machine `facts` under checks of Ready=False (300 s) and the Machine's Stuck=True (60 s).
Response DecideOne(const std::string& dialect, const std::string& facts,
                   const std::string& policy = "") {
  const std::string machine_checks =
      absl::StartsWith(dialect, kOpenShift)
          ? ""
          : "machine_checks { type: 'Stuck' status: 'True' timeout { seconds: 60 } }";
  return Decide(absl::StrCat(
      dialect, "policy { node_checks { type: 'Ready' status: 'False' timeout { seconds: 300 } } ",
      machine_checks, policy, "} machines { name: 'm' ", facts, "}"));
}

std::string NotReadySince(const std::string& time) {
  return "node_conditions { type: 'Ready' status: 'False' last_transition_time { " + time + " } } ";
}

std::string StuckSince(const std::string& time) {
  return "conditions { type: 'Stuck' status: 'True' last_transition_time { " + time + " } } ";
}

std::string Short(const std::string& rule) { return rule.substr(rule.find('.') + 1); }

// Such as "suspect 1s": the rule, and the wait if there is one.
std::string Summary(const Response& response) {
  if (response.machines_size() != 1) return "not one machine";
  const v1::RemediationVerdict& verdict = response.machines(0);
  if (!verdict.has_next_check()) return Short(verdict.rule());
  return Short(verdict.rule()) + " " + absl::FormatDuration(ToDuration(verdict.next_check()));
}

std::string FindingsOf(const Response& response) {
  return absl::StrJoin(response.findings(), " ", [](std::string* out, const v1::Finding& finding) {
    out->append(Short(finding.rule()));
  });
}

struct HealthRow {
  std::string dialect;
  std::string facts;
  std::string expected;
};

void ExpectHealth(const std::vector<HealthRow>& rows) {
  for (const HealthRow& row : rows) {
    EXPECT_EQ(Summary(DecideOne(row.dialect, row.facts)), row.expected) << row.dialect << row.facts;
  }
}

TEST(RemediationHealth, TimersExpireOnlyAfterTheirLastInstant) {
  ExpectHealth({
      {kReady, kPresent + NotReadySince("seconds: 9700 nanos: 1"), "suspect 1.000000001s"},
      {kReady, kPresent + NotReadySince("seconds: 9700"), "suspect 1s"},
      {kReady, kPresent + NotReadySince("seconds: 9699 nanos: 999999999"), "node-condition"},
      {kReady, kPresent + NotReadySince("seconds: 10100"), "suspect 6m41s"},
      {kReady, kPresent + StuckSince("seconds: 9941"), "suspect 2s"},
      {kReady, kPresent + StuckSince("seconds: 9940"), "suspect 1s"},
      {kReady, kPresent + StuckSince("seconds: 9939"), "machine-condition"},
      {kReady, kNotJoined + "create_time { seconds: 9401 }", "not-started 2s"},
      {kReady, kNotJoined + "create_time { seconds: 9400 }", "not-started 1s"},
      {kReady, kNotJoined + "create_time { seconds: 9399 }", "startup-timeout"},
      {kOpenShift, kNotJoined + "last_update_time { seconds: 9401 }", "not-started 2s"},
      {kOpenShift, kNotJoined + "last_update_time { seconds: 9400 }", "not-started 1s"},
      {kOpenShift, kNotJoined + "last_update_time { seconds: 9399 }", "startup-timeout"},
  });
}

TEST(RemediationHealth, ATimerWithoutAStartNeverExpires) {
  ExpectHealth({
      {kReady, kPresent + NotReadySince(""), "suspect 5m1s"},
      {kReady, kPresent + NotReadySince("seconds: -62135596800"), "suspect 5m1s"},
      {kReady, kNotJoined + "infrastructure_ready_time { seconds: 1 }", "not-started 10m1s"},
      {kOpenShift, kNotJoined + "create_time { seconds: 1 }", "not-started 10m"},
      {kOpenShift, kPresent + NotReadySince(""), "suspect 5m1s"},
  });
  const std::string timeless = kPresent + NotReadySince("");
  EXPECT_EQ(FindingsOf(DecideOne(kReady, timeless + StuckSince("seconds: 9999"))),
            "start-time-unknown");
  EXPECT_EQ(FindingsOf(DecideOne(kReady, timeless + "failed: true owned: true")), "");
}

TEST(RemediationHealth, TheStartupTimerStartsAtTheLatestTime) {
  const std::string old = kNotJoined + "create_time { seconds: 1 } ";
  const auto cluster = [](const std::string& facts) {
    return kClusterApi + "cluster { infrastructure_ready: true " + facts + " }";
  };
  const std::string initialized_time = "control_plane_initialized_time { seconds: 9500 }";
  ExpectHealth({
      {kReady, old + "infrastructure_ready_time { seconds: 9500 }", "not-started 1m41s"},
      {cluster("control_plane_initialized: true " + initialized_time), old, "not-started 1m41s"},
      {cluster("infrastructure_ready_time { seconds: 9500 }"), old + "control_plane: true",
       "not-started 1m41s"},
      {cluster(initialized_time), old + "control_plane: true", "startup-timeout"},
  });
}

TEST(RemediationHealth, TheFirstRowThatMatchesDecides) {
  const std::string stuck = StuckSince("seconds: 1");
  const std::string not_ready = NotReadySince("seconds: 1");
  ExpectHealth({
      {kReady, kDeleted + "skip: true remediation_requested: true", "machine-skipped"},
      {kReady, kDeleted + "remediation_requested: true failed: true", "requested"},
      {kReady, kDeleted + stuck + "failed: true", "machine-failed"},
      {kReady, kDeleted + stuck, "machine-condition"},
      {kReady, kDeleted + not_ready + "deleting: true", "node-deleted"},
      {kReady, kPresent + not_ready + "deleting: true", "node-condition"},
      {kReady, kNotJoined + not_ready + "deleting: true", "machine-deleting 10m1s"},
      {kReady, kNotJoined + StuckSince("seconds: 9990"), "not-started 51s"},
      {kReady, kPresent + "externally_annotated: true", "healthy"},
      {kOpenShift, kPresent + "externally_annotated: true", "externally-annotated"},
      {kOpenShift, kPresent + "externally_annotated: true " + NotReadySince("seconds: 9700"),
       "suspect 1s"},
      {kOpenShift, kPresent + "skip: true remediation_requested: true", "healthy"},
  });
}

TEST(RemediationHealth, ASuspendedMachineHasNoTimers) {
  const std::string no_infrastructure = kClusterApi + "cluster { control_plane_initialized: true }";
  const std::string no_control_plane = kClusterApi + "cluster { infrastructure_ready: true }";
  const std::string stuck = StuckSince("seconds: 1");
  ExpectHealth({
      {no_infrastructure, kPresent + stuck + NotReadySince("seconds: 1"), "healthy"},
      {no_infrastructure, kDeleted, "suspect"},
      {no_infrastructure, kPresent + "failed: true", "machine-failed"},
      {no_control_plane, kDeleted + stuck, "not-started"},
      {no_control_plane, kDeleted + stuck + "control_plane: true", "machine-condition"},
      {kOpenShift + "cluster {}", kDeleted, "node-deleted"},
  });
}

TEST(RemediationHealth, OnlyTheFirstConditionOfATypeCountsAndItsShortestCheck) {
  const std::string ready = "node_conditions { type: 'Ready' status: 'True' } ";
  const std::string not_ready = NotReadySince("seconds: 9900");
  ExpectHealth({
      {kReady, kPresent + ready + not_ready, "healthy"},
      {kReady, kPresent + not_ready + NotReadySince("seconds: 1"), "suspect 3m21s"},
      {kReady, kPresent + "node_conditions { type: 'Ready' status: 'false' }", "healthy"},
  });
  const std::string shorter =
      "node_checks { type: 'Ready' status: 'False' timeout { seconds: 110 } }";
  EXPECT_EQ(Summary(DecideOne(kReady, kPresent + not_ready, shorter)), "suspect 11s");
}

TEST(RemediationHealth, TheMessageHasTheConditionAndTheTimes) {
  EXPECT_EQ(DecideOne(kReady, kPresent + NotReadySince("seconds: 9600")).machines(0).message(),
            "Node condition Ready has been False for 6m40s, since 1970-01-01T02:40:00Z; the "
            "timeout is 5m.");
}

TEST(RemediationGate, ClosesJustPastItsBounds) {
  struct Row {
    std::string policy;
    int32_t total, unhealthy, pending, limit;
    std::string findings;
  };
  const std::vector<Row> rows = {
      {"max_unhealthy: '3'", 10, 2, 0, 3, ""},
      {"max_unhealthy: '3'", 10, 2, 1, 3, ""},
      {"max_unhealthy: '3'", 10, 3, 1, 3, "too-many-unhealthy closed-by-pending"},
      {"max_unhealthy: '3'", 10, 4, 1, 3, "too-many-unhealthy"},
      {"max_unhealthy: '39%'", 10, 4, 0, 3, "too-many-unhealthy"},
      {"max_unhealthy: '40%'", 10, 4, 0, 4, ""},
      {"max_unhealthy: '33%'", 3, 0, 0, 0, "rounds-to-zero"},
      {"max_unhealthy: '34%'", 3, 1, 0, 1, ""},
      {"max_unhealthy: '0%'", 3, 0, 0, 0, "disabled"},
      {"max_unhealthy: '-2147483648'", 3, 3, 0, INT32_MIN, "too-many-unhealthy disabled"},
      {"max_unhealthy: '-1'", 0, 0, 0, -1, "no-targets"},
      {"", INT32_MAX, INT32_MAX - 1, 1, INT32_MAX, ""},
      {"max_unhealthy: '2147483647%'", INT32_MAX, 0, 0, INT32_MAX, ""},
      {"unhealthy_range: '[2-4]'", 10, 1, 0, 4, "below-range"},
      {"unhealthy_range: '[2-4]'", 10, 1, 1, 4, ""},
      {"unhealthy_range: '[2-4]'", 10, 4, 0, 4, ""},
      {"unhealthy_range: '[2-4]'", 10, 4, 1, 4, "above-range closed-by-pending"},
      {"unhealthy_range: '0-0' max_unhealthy: '1%'", 10, 0, 0, 0, "disabled"},
  };
  for (const Row& row : rows) {
    const Response response =
        Decide(absl::StrCat("policy { ", row.policy, " } counts { total: ", row.total,
                            " unhealthy: ", row.unhealthy, " pending: ", row.pending, " }"));
    EXPECT_EQ(response.limit(), row.limit) << row.policy;
    EXPECT_EQ(FindingsOf(response), row.findings) << row.policy << " " << row.unhealthy;
  }
}

TEST(RemediationGate, NamesThePercentageThatWouldCoverOneMachine) {
  const Response response = Decide("policy { max_unhealthy: '10%' } counts { total: 7 }");
  ASSERT_EQ(FindingsOf(response), "rounds-to-zero");
  EXPECT_THAT(response.findings(0).remedy(), HasSubstr("15%"));
}

TEST(RemediationTiming, OpenShiftRequeuesWithinAnHour) {
  for (const auto& [timeout, requeue] : {std::pair(3599, 3599), {3600, 3600}, {3601, 3600}}) {
    const Response response = DecideOne(
        kOpenShift, kNotJoined, absl::StrCat("node_startup_timeout { seconds: ", timeout, " }"));
    EXPECT_EQ(response.next_change().seconds(), timeout);
    EXPECT_EQ(response.requeue_after().seconds(), requeue);
  }
}

TEST(RemediationTiming, TheLongestWaitIsStillAValidDuration) {
  const Response response = DecideOne(kReady, kNotJoined + "create_time { seconds: 253402300799 }",
                                      "node_startup_timeout { seconds: 315576000000 }");
  EXPECT_EQ(response.next_change().seconds(), 315576000000);
}

TEST(RemediationAction, FollowsTheStrategy) {
  struct Row {
    std::string dialect, strategy, facts, action, findings;
  };
  const std::string requested = "external_request: EXTERNAL_REQUEST_STATE_PRESENT ";
  const std::string withdrawn = "external_request: EXTERNAL_REQUEST_STATE_DELETING ";
  const std::vector<Row> rows = {
      {kReady, "UNSPECIFIED", kDeleted, "MARK_FOR_OWNER", "no-owner"},
      {kReady, "BUILT_IN", kDeleted + "deleting: true", "WAIT", ""},
      {kReady, "BUILT_IN", kDeleted + "owned: true owner_remediating: true", "WAIT", ""},
      {kReady, "BUILT_IN", kPresent + requested, "NONE", ""},
      {kReady, "EXTERNAL_REQUEST", kDeleted + "deleting: true", "CREATE_EXTERNAL_REQUEST", ""},
      {kReady, "EXTERNAL_REQUEST", kDeleted + withdrawn, "WAIT", ""},
      {kReady, "EXTERNAL_REQUEST", kPresent + requested, "DELETE_EXTERNAL_REQUEST", ""},
      {kReady, "EXTERNAL_REQUEST", kPresent + withdrawn, "NONE", ""},
      {kOpenShift, "BUILT_IN", kDeleted, "NONE", "no-owner"},
      {kOpenShift, "BUILT_IN", kDeleted + "deleting: true", "NONE", ""},
      {kOpenShift, "BUILT_IN", kDeleted + "owned: true deleting: true", "WAIT", ""},
      {kOpenShift, "BUILT_IN", kDeleted + "owned: true owner_remediating: true", "DELETE_MACHINE",
       ""},
      {kOpenShift, "EXTERNAL_ANNOTATION", kDeleted, "ANNOTATE_EXTERNAL", ""},
      {kOpenShift, "EXTERNAL_ANNOTATION", kDeleted + "externally_annotated: true", "WAIT", ""},
      {kOpenShift, "EXTERNAL_ANNOTATION", kDeleted + "failed: true", "NONE", "no-owner"},
  };
  for (const Row& row : rows) {
    SCOPED_TRACE(row.dialect + row.strategy + " " + row.facts);
    const Response response =
        DecideOne(row.dialect, row.facts, "strategy: REMEDIATION_STRATEGY_" + row.strategy);
    EXPECT_EQ(v1::RemediationAction_Name(response.machines(0).action()),
              "REMEDIATION_ACTION_" + row.action);
    EXPECT_EQ(FindingsOf(response), row.findings);
  }
}

void ExpectRefused(const std::string& text, const std::string& field) {
  Response response;
  response.set_allowed(true);
  const absl::Status status = EvaluateRemediation(test::ParseText<Request>(text), response);
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << text;
  EXPECT_EQ(FieldOf(status), field) << text;
  EXPECT_LT(status.message().size(), 400) << field;
  EXPECT_EQ(response.ByteSizeLong(), 0) << text;
}

TEST(RemediationValidation, NamesTheBadSetting) {
  const auto refused = [](const std::string& policy, const std::string& field) {
    ExpectRefused(kNow + "paused: true policy { " + policy + " }", "policy." + field);
  };
  for (const std::string text : {"%", "-5%", "1.5", " 3", "3%%", "2147483648", "2147483648%"}) {
    refused("unhealthy_range: '1-2' max_unhealthy: '" + text + "'", "max_unhealthy");
  }
  for (const std::string text : {"[", "[]", "3", "[1-3", "1-3]", "-1-3", "1--3", "1-+3", "1 - 3",
                                 "[[1-3]]", "3-2", "0-2147483648"}) {
    refused("unhealthy_range: '" + text + "'", "unhealthy_range");
  }
  refused("unhealthy_range: '" + std::string(5000, '1') + "'", "unhealthy_range");
  refused("node_startup_timeout { nanos: -1 }", "node_startup_timeout");
  refused("node_startup_timeout { seconds: 315576000001 }", "node_startup_timeout");
  refused("node_checks { status: 'a' timeout {} }", "node_checks[0].type");
  refused("node_checks { type: 'a' timeout {} }", "node_checks[0].status");
  refused("machine_checks { type: 'a' status: 'a' }", "machine_checks[0].timeout");
  refused("strategy: REMEDIATION_STRATEGY_EXTERNAL_ANNOTATION", "strategy");
  refused("strategy: 9", "strategy");
  ExpectRefused(kNow + kOpenShift + "policy { unhealthy_range: '1-2' }", "policy.unhealthy_range");
  ExpectRefused(kNow + kOpenShift + "policy { machine_checks {} }", "policy.machine_checks");
}

TEST(RemediationValidation, NamesTheBadFact) {
  const std::string base = kNow + "policy {} ";
  const std::string one = "machines { name: 'a' " + kPresent + "} ";
  const auto second = [&](const std::string& facts, const std::string& field) {
    ExpectRefused(base + kReady + one + "machines { " + facts + " }", "machines[1]." + field);
  };
  ExpectRefused("policy {}", "now");
  ExpectRefused(kNow, "policy");
  ExpectRefused(base + "dialect: 9", "dialect");
  ExpectRefused(base + one, "dialect");
  ExpectRefused(base + kClusterApi + one, "cluster");
  ExpectRefused(base + kClusterApi + one + "cluster { infrastructure_ready_time { nanos: -1 } }",
                "cluster.infrastructure_ready_time");
  ExpectRefused(base + kReady + one + "counts {}", "counts");
  ExpectRefused(base + "counts { total: -1 }", "counts.total");
  ExpectRefused(base + "counts { total: 1 unhealthy: -1 }", "counts.unhealthy");
  ExpectRefused(base + "counts { total: 1 pending: -1 }", "counts.pending");
  ExpectRefused(base + "counts { total: 2147483647 unhealthy: 2147483647 pending: 1 }", "counts");
  second(kPresent, "name");
  second(kPresent + "name: 'a'", "name");
  second("name: 'b' skip: true", "node_state");
  second("name: 'b' node_state: 9", "node_state");
  second(kPresent + "name: 'b' external_request: 9", "external_request");
  second(kPresent + "name: 'b' create_time { seconds: 253402300800 }", "create_time");
  second(kPresent + "name: 'b' " + NotReadySince("nanos: 1000000000"),
         "node_conditions[0].last_transition_time");
}

}  // namespace
}  // namespace kverdict
