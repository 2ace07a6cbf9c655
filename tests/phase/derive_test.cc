#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/phase/core/phases.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kverdict/phase.h"
#include "phase/invariants.h"
#include "support/proto.h"

namespace kverdict::phase {
namespace {

using Request = v1::DeriveMachinePhaseRequest;
using Response = v1::DeriveMachinePhaseResponse;
using Rows = std::vector<std::pair<std::string, std::string>>;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr int kNow = 1773144000;

Request Facts(const std::string& text) {
  return test::ParseText<Request>(absl::StrCat("now { seconds: ", kNow, " } ", text));
}

Response Derived(const std::string& facts) {
  const Request request = Facts(facts);
  Response response;
  EXPECT_EQ(DeriveMachinePhase(request, response), absl::OkStatus()) << facts;
  EXPECT_EQ(Violation(request, response), "") << facts;
  return response;
}

std::string Reports(const std::string& phase) {
  return "reported_phase: MACHINE_PHASE_" + phase + " ";
}

std::string Ago(const std::string& field, int seconds, int later_by_nanos = 0) {
  return absl::StrCat(field, " { seconds: ", kNow - seconds, " nanos: ", later_by_nanos, " } ");
}

std::string StepOf(const Response& response) {
  return v1::WaitingFor_Name(response.waiting_for()).substr(sizeof("WAITING_FOR"));
}

// The phase, the step, then the findings' rules without their prefix.
void ExpectSummaries(const Rows& rows) {
  for (const auto& [facts, expected] : rows) {
    const Response response = Derived(facts);
    std::string summary = absl::StrCat(response.phase_name(), "/", StepOf(response));
    for (const v1::Finding& finding : response.findings()) {
      absl::StrAppend(&summary, " ", finding.rule().substr(sizeof("machine")));
    }
    EXPECT_EQ(summary, expected) << facts;
  }
}

void ExpectDeletionSteps(const Rows& rows) {
  for (const auto& [facts, expected] : rows) {
    EXPECT_EQ(StepOf(Derived(Ago("delete_time", 1) + facts)), expected) << facts;
  }
}

TEST(MachinePhase, OpenShiftRulesInOrder) {
  const std::string id = "provider_id: 'i' ";
  const std::string joined = id + "node_name: 'n' ";
  const std::string invalid = "error_reason: 'InvalidConfiguration' ";
  const std::string absent = "openshift { instance: INSTANCE_STATE_ABSENT }";
  const std::string exists = "openshift { instance: INSTANCE_STATE_EXISTS }";
  const std::string unchecked = "openshift { instance: INSTANCE_STATE_CHECK_FAILED }";
  ExpectSummaries({
      {"paused: true " + Ago("delete_time", 1) + joined + absent, "/UNPAUSE paused"},
      {Reports("FAILED") + invalid + Ago("delete_time", 1) + absent,
       "Deleting/FINALIZERS deleting phase-drift"},
      {Reports("FAILED") + joined + unchecked, "Failed/DELETE_REQUEST failed-terminal"},
      {Reports("PROVISIONING") + joined + unchecked,
       "Provisioning/PROVIDER_CHECK provider-check-failed"},
      {Reports("RUNNING") + joined + absent, "Failed/DELETE_REQUEST instance-missing phase-drift"},
      {Reports("RUNNING") + joined + invalid + exists, "Running/NOTHING running provider-error"},
      {Reports("RUNNING") + joined + "openshift { node: NODE_PRESENCE_ABSENT }",
       "Running/NOTHING running node-missing"},
      {Reports("RUNNING") + "openshift { has_address: true }",
       "Provisioned/NODE provisioned phase-drift illegal-transition"},
      {invalid + exists, "/PROVIDER_ID provider-id-missing provider-error"},
      {Reports("RUNNING") + invalid + absent,
       "Failed/DELETE_REQUEST invalid-configuration phase-drift"},
      {Reports("RUNNING") + "node_name: 'n' " + absent, "Running/UNSPECIFIED evidence-missing"},
      {"error_message: 'quota' " + absent,
       "Provisioning/INSTANCE provisioning phase-drift provider-error"},
  });
}

TEST(MachinePhase, OpenShiftJoiningStepsAndTheirRemarks) {
  const std::string machine =
      Reports("PROVISIONED") + "provider_id: 'i' stuck_after { seconds: 9999 } ";
  const std::string late =
      machine + Ago("create_time", 7200) + "openshift { has_internal_dns: false ";
  ExpectSummaries({
      {late + "node: NODE_PRESENCE_PRESENT csr: CSR_STATE_DENIED }",
       "Provisioned/NODE_LINK provisioned"},
      {late + "csr: CSR_STATE_APPROVED }", "Provisioned/NODE_REGISTRATION provisioned"},
      {late + "csr: CSR_STATE_DENIED }",
       "Provisioned/CSR_APPROVAL provisioned csr-denied no-internal-dns csr-window-closed"},
      {late + "csr: CSR_STATE_NONE }",
       "Provisioned/IGNITION provisioned no-internal-dns csr-window-closed"},
      {machine + "openshift { csr: CSR_STATE_PENDING has_internal_dns: true }",
       "Provisioned/CSR_APPROVAL provisioned"},
      {machine + Ago("create_time", 7200, 1) + "openshift {}", "Provisioned/NODE provisioned"},
      {machine + Ago("create_time", 7201) + "openshift {}",
       "Provisioned/NODE provisioned csr-window-closed"},
      {machine + "delete_annotation: '' openshift { spec_incomplete: true }",
       "Provisioned/NODE provisioned delete-annotation-empty spec-incomplete"},
      {machine + "delete_annotation: 'false' openshift {}",
       "Provisioned/NODE provisioned marked-for-deletion"},
  });
}

TEST(MachinePhase, OpenShiftDeletionSteps) {
  const std::string hooks = "pre_drain_hooks: 'a' pre_terminate_hooks: 'b' ";
  const std::string node = "node_name: 'n' ";
  const std::string gone = "drained: true openshift { instance: INSTANCE_STATE_ABSENT ";
  ExpectDeletionSteps({
      {node + hooks + "openshift { finalizer_removed: true }", "FINALIZERS"},
      {node + hooks + "openshift {}", "PRE_DRAIN_HOOK"},
      {node + "pre_terminate_hooks: 'b' openshift {}", "DRAIN"},
      {node + hooks + "skip_drain: true openshift {}", "PRE_TERMINATE_HOOK"},
      {node + hooks + gone + "}", "PRE_TERMINATE_HOOK"},
      {"pre_drain_hooks: 'a' openshift {}", "INSTANCE_REMOVAL"},
      {node + gone + "}", "NODE_REMOVAL"},
      {node + gone + "node: NODE_PRESENCE_ABSENT }", "FINALIZERS"},
      {gone + "node: NODE_PRESENCE_PRESENT }", "FINALIZERS"},
  });
}

TEST(MachinePhase, ClusterApiRulesInOrder) {
  const std::string ready = "cluster_api { bootstrap_ready: true infrastructure_ready: true ";
  const std::string broken = "error_message: 'm' node_name: 'n' " + ready + "updating: true ";
  ExpectSummaries({
      {Reports("DELETED") + "paused: true cluster_api {}", "Deleted/UNPAUSE paused"},
      {Reports("DELETED") + Ago("delete_time", 1) + broken + "failure_is_terminal: true }",
       "Deleting/DRAIN deleting phase-drift illegal-transition"},
      {Reports("FAILED") + broken + "failure_is_terminal: true }",
       "Failed/DELETE_REQUEST failure-reported"},
      {Reports("FAILED") + broken + "}", "Updating/UPDATE updating phase-drift provider-error"},
      {Reports("UPDATING") + "node_name: 'n' " + ready + "failure_is_terminal: true }",
       "Running/NOTHING running phase-drift"},
      {Reports("PROVISIONED") + "provider_id: 'i' " + ready + "}", "Provisioned/NODE provisioned"},
      {Reports("PROVISIONED") + "provider_id: 'i' node_name: 'n' cluster_api {}",
       "Provisioned/INSTANCE provisioned"},
      {Reports("UNKNOWN") + "cluster_api { bootstrap_ready: true }",
       "Provisioning/INSTANCE provisioning phase-drift"},
      {Reports("PENDING") + ready + "}", "Pending/PROVIDER_ID pending"},
      {"delete_annotation: '' cluster_api {}",
       "Pending/BOOTSTRAP_DATA pending phase-drift marked-for-deletion"},
      {Reports("PROVISIONING") + ready + "}", "Provisioning/PROVIDER_ID evidence-missing"},
      {Reports("FAILED") + "cluster_api {}", "Failed/UNSPECIFIED evidence-missing"},
  });
}

TEST(MachinePhase, ClusterApiDeletionSteps) {
  const auto reason = [](const std::string& text) {
    return "node_name: 'n' cluster_api { deleting_reason: '" + text + "' }";
  };
  const std::string hooks = "pre_drain_hooks: 'a' pre_terminate_hooks: 'b' ";
  ExpectDeletionSteps({
      {reason("WaitingForPreDrainHook"), "PRE_DRAIN_HOOK"},
      {hooks + reason("DrainingNode"), "DRAIN"},
      {reason("WaitingForVolumeDetach"), "VOLUME_DETACH"},
      {reason("WaitingForPreTerminateHook"), "PRE_TERMINATE_HOOK"},
      {reason("WaitingForInfrastructureDeletion"), "INSTANCE_REMOVAL"},
      {reason("WaitingForBootstrapDeletion"), "BOOTSTRAP_REMOVAL"},
      {reason("DeletingNode"), "NODE_REMOVAL"},
      {reason("DeletionCompleted"), "FINALIZERS"},
      {reason("InternalError"), "DRAIN"},
      {hooks + "skip_drain: true " + reason(""), "PRE_DRAIN_HOOK"},
      {hooks + "cluster_api {}", "PRE_TERMINATE_HOOK"},
      {hooks + "node_name: 'n' cluster_api { cluster_deleting: true }", "PRE_TERMINATE_HOOK"},
      {"drained: true " + reason(""), "INSTANCE_REMOVAL"},
  });
}

TEST(MachinePhase, TransitionsBetweenAllPhases) {
  // Columns: Pending, Provisioning, Provisioned, Running, Updating, Deleting, Failed.
  const std::vector<std::pair<v1::MachinePhase, std::string>> rows = {
      {v1::MACHINE_PHASE_UNSPECIFIED, "yyyyyyy"},  {v1::MACHINE_PHASE_PENDING, "yyyyyyy"},
      {v1::MACHINE_PHASE_PROVISIONING, "-yyyyyy"}, {v1::MACHINE_PHASE_PROVISIONED, "--yyyyy"},
      {v1::MACHINE_PHASE_RUNNING, "---yyyy"},      {v1::MACHINE_PHASE_UPDATING, "---yyyy"},
      {v1::MACHINE_PHASE_DELETING, "-----y-"},     {v1::MACHINE_PHASE_DELETED, "-------"},
      {v1::MACHINE_PHASE_FAILED, "yyyyyyy"},       {v1::MACHINE_PHASE_UNKNOWN, "yyyyyyy"},
  };
  for (const auto& [from, expected] : rows) {
    std::string legal;
    for (const v1::MachinePhase to :
         {v1::MACHINE_PHASE_PENDING, v1::MACHINE_PHASE_PROVISIONING, v1::MACHINE_PHASE_PROVISIONED,
          v1::MACHINE_PHASE_RUNNING, v1::MACHINE_PHASE_UPDATING, v1::MACHINE_PHASE_DELETING,
          v1::MACHINE_PHASE_FAILED}) {
      legal += IsLegalTransition(from, to) ? 'y' : '-';
    }
    EXPECT_EQ(legal, expected) << "from " << PhaseName(from);
  }
}

TEST(MachinePhase, WaitingTimeStartsWhereTheTableSaysAndSticksAtItsThreshold) {
  const std::string once_ran =
      Ago("create_time", 9000) + Ago("last_update_time", 5) + "node_name: 'n' provider_id: 'i' ";
  const std::string own =
      "stuck_after { seconds: 10 nanos: 1 } deletion_stuck_after { seconds: 20 } ";
  const Rows rows = {
      {Ago("create_time", 3600, 1), "3599s"},
      {Ago("create_time", 3600), "3600s stuck"},
      {Ago("create_time", 3601), "3601s stuck"},
      {Ago("create_time", -60), "0s"},
      {Ago("delete_time", 21599) + Ago("create_time", 99999), "21599s"},
      {Ago("delete_time", 21600), "21600s stuck"},
      {Ago("delete_time", 21601), "21601s stuck"},
      {own + Ago("create_time", 10), "10s"},
      {own + Ago("create_time", 11), "11s stuck"},
      {own + Ago("delete_time", 19), "19s"},
      {own + Ago("delete_time", 20), "20s stuck"},
      {once_ran + Reports("FAILED"), "5s"},
      {once_ran + Reports("RUNNING"), "none"},
      {Reports("DELETING") + Ago("create_time", 9000), "none"},
      {"create_time { seconds: -5 } delete_time {}", "none"},
  };
  for (const auto& [facts, expected] : rows) {
    const Response response = Derived(facts + " openshift {}");
    const std::string waited = response.has_waiting_duration()
                                   ? absl::StrCat(response.waiting_duration().seconds(), "s")
                                   : "none";
    EXPECT_EQ(waited + (response.stuck() ? " stuck" : ""), expected) << facts;
  }
  EXPECT_FALSE(
      Derived(once_ran + "openshift { instance: INSTANCE_STATE_ABSENT }").has_waiting_duration());
}

TEST(MachinePhase, GivenDeletionCauseOutranksTheMark) {
  const std::string deleted = Ago("delete_time", 1) + "delete_annotation: '' ";
  EXPECT_EQ(Derived(deleted + "openshift {}").deletion_cause(), v1::DELETION_CAUSE_UNSPECIFIED);
  EXPECT_EQ(Derived(deleted + "cluster_api {}").deletion_cause(),
            v1::DELETION_CAUSE_DELETE_ANNOTATION);
  EXPECT_EQ(Derived(deleted + "deletion_cause: DELETION_CAUSE_SCALE_DOWN cluster_api {}")
                .deletion_cause(),
            v1::DELETION_CAUSE_SCALE_DOWN);
}

TEST(MachinePhase, MessagesNameHooksAndErrorsCutTo256Bytes) {
  const std::string cut(256, 'h');
  const Response hooked = Derived(Ago("delete_time", 1) + "pre_terminate_hooks: ['z', '" + cut +
                                  "!'] zone: '" + cut + "!' openshift {}");
  EXPECT_THAT(hooked.blocking_hooks(), ElementsAre("z", cut));
  EXPECT_THAT(hooked.findings(0).message(), HasSubstr("z, " + cut + "."));
  EXPECT_EQ(hooked.zone(), cut);

  const Response failed = Derived(Reports("FAILED") + "paused: true error_reason: 'Quota' " +
                                  "error_message: '" + cut + "!' openshift {}");
  EXPECT_THAT(failed.findings(0).message(), AllOf(HasSubstr("Quota"), HasSubstr(cut + "\"")));
}

TEST(MachinePhase, BadFactsAreNamed) {
  const std::vector<std::pair<Request, std::string>> rows = {
      {test::ParseText<Request>("openshift {}"), "now: "},
      {Facts(""), "dialect: set either openshift or cluster_api"},
      {Facts(Reports("PENDING") + "openshift {}"), "reported_phase: "},
      {Facts("reported_phase: 10 cluster_api {}"), "reported_phase: "},
      {Facts("provisioning_cause: 5 openshift {}"), "provisioning_cause: "},
      {Facts("deletion_cause: -1 openshift {}"), "deletion_cause: "},
      {Facts("openshift { instance: 4 }"), "openshift.instance: "},
      {Facts("openshift { node: 3 }"), "openshift.node: "},
      {Facts("openshift { csr: 5 }"), "openshift.csr: "},
      {Facts("create_time { seconds: 1 nanos: -1 } openshift {}"), "create_time: "},
      {Facts("delete_time { seconds: 253402300800 } openshift {}"), "delete_time: "},
      {Facts("last_update_time { nanos: 1000000000 } openshift {}"), "last_update_time: "},
      {Facts("stuck_after {} openshift {}"), "stuck_after: "},
      {Facts("stuck_after { seconds: 1 nanos: -1 } openshift {}"), "stuck_after: "},
      {Facts("deletion_stuck_after { seconds: -1 } openshift {}"), "deletion_stuck_after: "},
  };
  for (const auto& [request, start] : rows) {
    Response response;
    const absl::Status status = DeriveMachinePhase(request, response);
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << start;
    EXPECT_THAT(std::string(status.message()), StartsWith(start));
  }
}

}  // namespace
}  // namespace kverdict::phase
