#include <cstdint>
#include <random>
#include <set>
#include <string>

#include "decisions/phase/core/dialects.h"
#include "decisions/phase/core/phases.h"
#include "decisions/phase/rules.h"
#include "gtest/gtest.h"
#include "kverdict/phase.h"
#include "phase/invariants.h"
#include "support/proto.h"

namespace kverdict::phase {
namespace {

using Request = v1::DeriveMachinePhaseRequest;
using Response = v1::DeriveMachinePhaseResponse;

constexpr int kRounds = 10000;
constexpr int64_t kNow = 1773144000;

// Valid requests of both dialects, the same ones on every run.
class Machines {
 public:
  Request Next() {
    Request request;
    request.mutable_now()->set_seconds(kNow);
    if (OneIn(2)) {
      Fill(*request.mutable_openshift());
    } else {
      Fill(*request.mutable_cluster_api());
    }
    const auto reported = Any<v1::MachinePhase>(v1::MachinePhase_ARRAYSIZE);
    if (request.has_cluster_api() || kOpenShift.has_phase(reported)) {
      request.set_reported_phase(reported);
    }
    if (!OneIn(4)) Fill(*request.mutable_create_time());
    if (OneIn(4)) Fill(*request.mutable_delete_time());
    if (OneIn(2)) Fill(*request.mutable_last_update_time());
    if (OneIn(2)) request.set_provider_id("aws:///z/i-1");
    if (OneIn(2)) request.set_node_name("n");
    if (OneIn(3)) request.set_error_reason(OneIn(2) ? "InvalidConfiguration" : "CreateError");
    if (OneIn(4)) request.set_error_message("no capacity");
    if (OneIn(3)) request.add_pre_drain_hooks("a");
    if (OneIn(3)) request.add_pre_terminate_hooks("b");
    if (OneIn(3)) request.set_delete_annotation(OneIn(2) ? "" : "true");
    if (OneIn(4)) request.mutable_stuck_after()->set_seconds(1 + Below(7200));
    request.set_paused(OneIn(10));
    request.set_skip_drain(OneIn(4));
    request.set_drained(OneIn(3));
    request.set_deletion_cause(Any<v1::DeletionCause>(v1::DeletionCause_ARRAYSIZE));
    return request;
  }

 private:
  int Below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool OneIn(int odds) { return Below(odds) == 0; }

  template <typename Enum>
  Enum Any(int count) {
    return static_cast<Enum>(Below(count));
  }

  // From an hour ahead of now to eight hours before it.
  void Fill(google::protobuf::Timestamp& time) {
    time.set_seconds(kNow + 3600 - Below(9 * 3600));
    time.set_nanos(Below(1000000000));
  }

  void Fill(v1::OpenShiftPhaseFacts& facts) {
    facts.set_has_address(OneIn(3));
    if (OneIn(2)) facts.set_has_internal_dns(OneIn(2));
    facts.set_instance(Any<v1::InstanceState>(v1::InstanceState_ARRAYSIZE));
    facts.set_node(Any<v1::NodePresence>(v1::NodePresence_ARRAYSIZE));
    facts.set_csr(Any<v1::CsrState>(v1::CsrState_ARRAYSIZE));
    facts.set_finalizer_removed(OneIn(5));
    facts.set_spec_incomplete(OneIn(5));
  }

  void Fill(v1::ClusterApiPhaseFacts& facts) {
    facts.set_bootstrap_ready(OneIn(2));
    facts.set_infrastructure_ready(OneIn(2));
    facts.set_updating(OneIn(5));
    facts.set_failure_is_terminal(OneIn(2));
    facts.set_cluster_deleting(OneIn(4));
    if (OneIn(3)) facts.set_deleting_reason(OneIn(2) ? "WaitingForPreDrainHook" : "Other");
  }

  std::mt19937 random_{20260310};
};

Response Derived(const Request& request) {
  Response response;
  EXPECT_EQ(DeriveMachinePhase(request, response), absl::OkStatus()) << test::ToText(request);
  return response;
}

TEST(MachinePhaseProperties, InvariantsHoldAndEveryRuleIsReached) {
  Machines machines;
  std::set<std::string> fired;
  for (int round = 0; round < kRounds; ++round) {
    const Request request = machines.Next();
    const Response response = Derived(request);
    ASSERT_EQ(Violation(request, response), "") << test::ToText(request);
    for (const v1::Finding& finding : response.findings()) fired.insert(finding.rule());
  }
  EXPECT_EQ(fired.size(), rules::phase::kAll.size());
}

TEST(MachinePhaseProperties, WritingThePhaseBackSettlesIt) {
  Machines machines;
  for (int round = 0; round < kRounds; ++round) {
    Request request = machines.Next();
    request.set_reported_phase(Derived(request).phase());
    ASSERT_FALSE(Derived(request).drifted()) << test::ToText(request);
  }
}

TEST(MachinePhaseProperties, NeitherTimeNorCompanionsChangeThePhase) {
  Machines machines;
  for (int round = 0; round < kRounds; ++round) {
    const Request request = machines.Next();
    Request later = request;
    later.mutable_now()->set_seconds(kNow + 86400);
    if (later.has_openshift()) {
      later.mutable_openshift()->clear_node();
      later.mutable_openshift()->clear_csr();
    }
    ASSERT_EQ(Derived(later).phase(), Derived(request).phase()) << test::ToText(request);
  }
}

TEST(MachinePhaseProperties, WithoutAnErrorOrALostInstanceNoMachineBecomesFailed) {
  Machines machines;
  for (int round = 0; round < kRounds; ++round) {
    Request request = machines.Next();
    if (request.reported_phase() == v1::MACHINE_PHASE_FAILED) request.clear_reported_phase();
    request.clear_error_reason();
    request.clear_error_message();
    if (request.has_openshift()) request.mutable_openshift()->clear_instance();
    ASSERT_NE(Derived(request).phase(), v1::MACHINE_PHASE_FAILED) << test::ToText(request);
  }
}

}  // namespace
}  // namespace kverdict::phase
