// What must hold for every request that DeriveMachinePhase accepts. Free of any test framework, so
// that the fuzzer can use it too.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"
#include "kverdict/v1/phase.pb.h"
#include "support/finding_invariants.h"

namespace kverdict::phase {
namespace invariants {

using Request = v1::DeriveMachinePhaseRequest;
using Response = v1::DeriveMachinePhaseResponse;

inline bool AfterEpoch(const google::protobuf::Timestamp& time) {
  return time.seconds() > 0 || (time.seconds() == 0 && time.nanos() > 0);
}

// A health check deletes a Failed Machine, so missing facts must never produce that phase.
inline bool ShowsFailure(const Request& request) {
  if (request.has_cluster_api()) {
    return request.cluster_api().failure_is_terminal() &&
           !(request.error_reason().empty() && request.error_message().empty());
  }
  if (request.openshift().instance() == v1::INSTANCE_STATE_CHECK_FAILED) return false;
  const bool provisioned = !request.provider_id().empty() || request.openshift().has_address();
  return provisioned ? request.openshift().instance() == v1::INSTANCE_STATE_ABSENT
                     : request.error_reason() == "InvalidConfiguration";
}

inline std::string OfPhase(const Request& request, const Response& response) {
  const v1::MachinePhase phase = response.phase();
  const bool deleting = AfterEpoch(request.delete_time());
  if (response.reported_phase() != request.reported_phase()) return "reported_phase is not echoed";
  if (response.drifted() != (phase != request.reported_phase())) return "drifted is wrong";
  if (response.phase_name().empty() != (phase == v1::MACHINE_PHASE_UNSPECIFIED)) {
    return "phase_name disagrees with phase";
  }
  if (request.paused()) return response.drifted() ? "a paused Machine changed its phase" : "";
  if (deleting) return phase == v1::MACHINE_PHASE_DELETING ? "" : "a deletion is not Deleting";
  if (!response.drifted()) return "";

  if (request.has_openshift() && request.reported_phase() == v1::MACHINE_PHASE_FAILED) {
    return "an OpenShift Machine left Failed without being deleted";
  }
  switch (phase) {
    case v1::MACHINE_PHASE_FAILED:
      return ShowsFailure(request) ? "" : "Failed without positive evidence";
    case v1::MACHINE_PHASE_RUNNING:
      return request.node_name().empty() ? "Running without a Node" : "";
    case v1::MACHINE_PHASE_PENDING:
    case v1::MACHINE_PHASE_UPDATING:
      return request.has_openshift() ? "a phase that OpenShift does not have" : "";
    case v1::MACHINE_PHASE_PROVISIONING:
    case v1::MACHINE_PHASE_PROVISIONED:
      return "";
    default:
      return "a phase that can only be kept was derived";
  }
}

inline std::string OfStep(const Request& request, const Response& response) {
  const v1::WaitingFor step = response.waiting_for();
  const int hooks = step == v1::WAITING_FOR_PRE_DRAIN_HOOK ? request.pre_drain_hooks_size()
                    : step == v1::WAITING_FOR_PRE_TERMINATE_HOOK
                        ? request.pre_terminate_hooks_size()
                        : 0;
  if (response.blocking_hooks_size() != hooks) return "blocking_hooks are not those of the step";
  if (step == v1::WAITING_FOR_DELETE_REQUEST && response.phase() != v1::MACHINE_PHASE_FAILED) {
    return "deletion is asked for a Machine that has not failed";
  }
  if (step == v1::WAITING_FOR_NOTHING && response.phase() != v1::MACHINE_PHASE_RUNNING) {
    return "a Machine that is not Running waits for nothing";
  }
  if (!AfterEpoch(request.delete_time()) &&
      response.deletion_cause() != v1::DELETION_CAUSE_UNSPECIFIED) {
    return "a deletion cause without a deletion";
  }
  return "";
}

inline std::string OfTimes(const Request& request, const Response& response) {
  for (const google::protobuf::Duration* span : {&response.age(), &response.waiting_duration()}) {
    if (span->seconds() < 0 || span->nanos() != 0) return "a duration is not whole seconds from 0";
  }
  if (response.has_age() != AfterEpoch(request.create_time())) return "age without create_time";
  if (response.phase() == v1::MACHINE_PHASE_RUNNING && response.has_waiting_duration()) {
    return "a Running Machine is waiting";
  }
  using Span = std::pair<int64_t, int32_t>;
  Span threshold = {3600, 0};
  if (response.phase() == v1::MACHINE_PHASE_DELETING) {
    const google::protobuf::Duration& given = request.deletion_stuck_after();
    threshold = request.has_deletion_stuck_after() ? Span{given.seconds(), given.nanos()}
                                                   : Span{6 * 3600, 0};
  } else if (request.has_stuck_after()) {
    threshold = {request.stuck_after().seconds(), request.stuck_after().nanos()};
  }
  const bool overdue = Span{response.waiting_duration().seconds(), 0} >= threshold;
  return response.stuck() == overdue ? "" : "stuck disagrees with waiting_duration";
}

inline std::string OfFindings(const Request& request, const Response& response) {
  if (!response.drifted() && !response.transition_legal()) return "staying in a phase is illegal";
  if (test::Fired(response, "machine.phase-drift") != response.drifted() ||
      test::Fired(response, "machine.illegal-transition") == response.transition_legal() ||
      test::Fired(response, "machine.stuck") != response.stuck()) {
    return "a finding disagrees with its field";
  }
  return test::ExplanationViolation(request, response);
}

}  // namespace invariants

// Describes the first invariant that `response` breaks. Empty if it breaks none.
inline std::string Violation(const v1::DeriveMachinePhaseRequest& request,
                             const v1::DeriveMachinePhaseResponse& response) {
  for (const auto check :
       {invariants::OfPhase, invariants::OfStep, invariants::OfTimes, invariants::OfFindings}) {
    if (std::string violation = check(request, response); !violation.empty()) return violation;
  }
  return "";
}

}  // namespace kverdict::phase
