#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "kverdict/remediation.h"
#include "remediation/invariants.h"
#include "support/canonical_bytes.h"
#include "support/proto.h"
#include "values/time.h"

namespace kverdict {
namespace {

using Request = v1::EvaluateRemediationRequest;
using Response = v1::EvaluateRemediationResponse;
using Checks = google::protobuf::RepeatedPtrField<v1::RemediationCheck>;
using Conditions = google::protobuf::RepeatedPtrField<v1::RemediationObservedCondition>;

constexpr int kRounds = 2000;
constexpr int64_t kNow = 1'800'000'000;

// Valid requests, from few enough values that checks match and times fall on boundaries.
class Generator {
 public:
  explicit Generator(bool all_times_known) : all_times_known_(all_times_known) {}

  Request Next() {
    Request request;
    const bool openshift = OneIn(3);
    request.mutable_now()->set_seconds(kNow);
    request.set_dialect(openshift ? v1::REMEDIATION_DIALECT_OPENSHIFT
                                  : v1::REMEDIATION_DIALECT_CLUSTER_API);
    request.set_generation(Below(9));
    request.set_paused(OneIn(40));
    request.set_nodes_unobserved(OneIn(15));
    FillPolicy(openshift, *request.mutable_policy());
    v1::RemediationCluster& cluster = *request.mutable_cluster();
    cluster.set_control_plane_initialized(!OneIn(8));
    cluster.set_infrastructure_ready(!OneIn(8));
    FillTime(*cluster.mutable_control_plane_initialized_time());
    FillTime(*cluster.mutable_infrastructure_ready_time());
    for (int i = Below(8); i > 0; --i) FillMachine(i, *request.add_machines());
    return request;
  }

  template <typename List>
  void Shuffle(List& list) {
    for (int i = list.size() - 1; i > 0; --i) list.SwapElements(i, Below(i + 1));
  }

 private:
  int Below(int bound) { return static_cast<int>(random_() % bound); }
  bool OneIn(int odds) { return Below(odds) == 0; }
  template <typename... Texts>
  const char* OneOf(Texts... texts) {
    return std::array{texts...}[Below(sizeof...(texts))];
  }
  const char* Type() { return OneOf("Ready", "DiskPressure", "Stuck"); }
  const char* Status() { return OneOf("True", "False"); }

  void FillTime(google::protobuf::Timestamp& time) {
    if (!all_times_known_ && OneIn(10)) return;
    time.set_seconds(kNow + 100 - int64_t{100} * Below(10));
    if (OneIn(4)) time.set_nanos(250'000'000);
  }

  void FillChecks(Checks& checks) {
    for (int i = Below(5); i > 0; --i) {
      v1::RemediationCheck& check = *checks.Add();
      check.set_type(Type());
      check.set_status(Status());
      check.mutable_timeout()->set_seconds(int64_t{200} * Below(6));
    }
  }

  void FillConditions(Conditions& conditions) {
    for (int i = Below(4); i > 0; --i) {
      v1::RemediationObservedCondition& condition = *conditions.Add();
      condition.set_type(Type());
      condition.set_status(Status());
      FillTime(*condition.mutable_last_transition_time());
    }
  }

  void FillPolicy(bool openshift, v1::RemediationPolicy& policy) {
    policy.set_max_unhealthy(OneOf("", "", "-1", "0", "2", "4", "10%", "60%", "150%"));
    if (OneIn(2)) policy.mutable_node_startup_timeout()->set_seconds(int64_t{2000} * Below(3));
    policy.set_strategy(static_cast<v1::RemediationStrategy>(Below(openshift ? 4 : 3)));
    FillChecks(*policy.mutable_node_checks());
    if (openshift) return;
    policy.set_unhealthy_range(OneOf("", "", "", "[1-3]", "2-6"));
    FillChecks(*policy.mutable_machine_checks());
  }

  void FillMachine(int number, v1::RemediationMachine& machine) {
    machine.set_name(absl::StrCat(OneOf("a", "B", "\u00e9"), number));
    machine.set_node_state(OneIn(2) ? v1::NODE_STATE_PRESENT
                                    : static_cast<v1::NodeState>(1 + Below(3)));
    machine.set_external_request(static_cast<v1::ExternalRequestState>(Below(4)));
    machine.set_deleting(OneIn(8));
    machine.set_skip(OneIn(12));
    machine.set_remediation_requested(OneIn(20));
    machine.set_failed(OneIn(20));
    machine.set_control_plane(OneIn(3));
    machine.set_owned(!OneIn(4));
    machine.set_owner_remediating(OneIn(6));
    machine.set_externally_annotated(OneIn(6));
    FillTime(*machine.mutable_create_time());
    FillTime(*machine.mutable_infrastructure_ready_time());
    FillTime(*machine.mutable_last_update_time());
    FillConditions(*machine.mutable_conditions());
    FillConditions(*machine.mutable_node_conditions());
  }

  std::mt19937 random_{20260310};
  bool all_times_known_;
};

Response Decide(const Request& request) {
  Response response;
  const absl::Status status = EvaluateRemediation(request, response);
  EXPECT_TRUE(status.ok()) << status << "\n" << test::ToText(request);
  return response;
}

Response DecideLater(Request request, absl::Duration delay) {
  SetTimestamp(absl::FromUnixSeconds(kNow) + delay, *request.mutable_now());
  return Decide(request);
}

TEST(RemediationProperties, TheInvariantsHold) {
  Generator generator(false);
  std::set<std::string> machine_rules;
  std::set<std::string> gate_rules;
  std::set<int> actions;
  for (int round = 0; round < kRounds; ++round) {
    const Request request = generator.Next();
    const Response response = Decide(request);
    ASSERT_EQ(test::RemediationViolation(request, response), "") << test::ToText(request);
    gate_rules.insert(response.decided_by());
    for (const v1::RemediationVerdict& verdict : response.machines()) {
      machine_rules.insert(verdict.rule());
      actions.insert(verdict.action());
    }
  }
  // The requests reach every row of the three tables.
  EXPECT_EQ(machine_rules.size(), 12);
  EXPECT_EQ(gate_rules.size(), 6);
  EXPECT_EQ(actions.size(), 7);
}

TEST(RemediationProperties, TheOrderOfMachinesAndChecksChangesNothing) {
  Generator generator(false);
  for (int round = 0; round < kRounds; ++round) {
    Request request = generator.Next();
    const std::string before = test::CanonicalBytes(Decide(request));
    generator.Shuffle(*request.mutable_machines());
    generator.Shuffle(*request.mutable_policy()->mutable_node_checks());
    generator.Shuffle(*request.mutable_policy()->mutable_machine_checks());
    ASSERT_TRUE(test::CanonicalBytes(Decide(request)) == before) << test::ToText(request);
  }
}

TEST(RemediationProperties, AskingAgainAfterNextChangeShowsTheChange) {
  Generator generator(true);
  int changes = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Request request = generator.Next();
    const Response now = Decide(request);
    // A wait is one second longer than its timer has left.
    const absl::Duration wait =
        now.has_next_change() ? ToDuration(now.next_change()) : absl::Hours(10000);
    const int32_t unhealthy = now.counts().unhealthy();
    const Response just_before = DecideLater(request, wait - absl::Seconds(1));
    const Response after = DecideLater(request, wait);
    ASSERT_EQ(just_before.counts().unhealthy(), unhealthy) << test::ToText(request);
    ASSERT_EQ(after.counts().unhealthy() > unhealthy, now.has_next_change())
        << test::ToText(request);
    ASSERT_EQ(after.status().current_healthy(), now.status().current_healthy());
    ASSERT_EQ(after.allowed(), now.allowed()) << test::ToText(request);
    changes += now.has_next_change() ? 1 : 0;
  }
  EXPECT_GT(changes, kRounds / 4);
}

TEST(RemediationProperties, ForgettingATimeCondemnsNoMachine) {
  Generator generator(true);
  for (int round = 0; round < kRounds; ++round) {
    Request request = generator.Next();
    for (v1::RemediationMachine& machine : *request.mutable_machines()) {
      machine.clear_create_time();
      machine.clear_last_update_time();
      for (auto& condition : *machine.mutable_conditions()) condition.clear_last_transition_time();
      for (auto& condition : *machine.mutable_node_conditions()) {
        condition.clear_last_transition_time();
      }
    }
    const Response response = DecideLater(request, absl::Hours(10000));
    for (const v1::RemediationVerdict& verdict : response.machines()) {
      ASSERT_TRUE(verdict.health() != v1::MACHINE_HEALTH_UNHEALTHY ||
                  verdict.rule() == "remediation.requested" ||
                  verdict.rule() == "remediation.machine-failed" ||
                  verdict.rule() == "remediation.node-deleted")
          << test::ToText(request);
    }
  }
}

TEST(RemediationProperties, CountsAloneGiveTheSameGate) {
  Generator generator(false);
  for (int round = 0; round < kRounds; ++round) {
    Request request = generator.Next();
    const Response full = Decide(request);
    request.clear_machines();
    *request.mutable_counts() = full.counts();
    const Response counted = Decide(request);
    ASSERT_EQ(test::RemediationViolation(request, counted), "") << test::ToText(request);
    ASSERT_EQ(counted.decided_by(), full.decided_by()) << test::ToText(request);
    ASSERT_EQ(counted.condition().message(), full.condition().message());
  }
}

}  // namespace
}  // namespace kverdict
