// What must hold for every request that ComputeMcmReplicas accepts. Free of any test framework, so
// that the fuzzer can use it too.
#pragma once

#include <string>

#include "kverdict/v1/mcm.pb.h"
#include "support/finding_invariants.h"

namespace kverdict::mcm {

// Whether the Shoot's machines have to go, with MCM as the one to remove them. Like the next
// function it reads the request alone, so that a wrong derived value cannot excuse a wrong answer.
inline bool McmMustDeleteMachines(const v1::ComputeMcmReplicasRequest& request) {
  const v1::ShootOperation type = request.last_operation_type();
  if (request.migration_due() && !request.deleting()) return false;
  if (request.deleting() || type == v1::SHOOT_OPERATION_DELETE) return !request.force_deletion();

  const bool succeeded = request.last_operation_state() == v1::SHOOT_OPERATION_STATE_SUCCEEDED;
  const bool aborted = request.last_operation_state() == v1::SHOOT_OPERATION_STATE_ABORTED;
  const bool migrate = type == v1::SHOOT_OPERATION_MIGRATE;
  if (migrate && !succeeded && !aborted) return false;
  const bool restoring = migrate || (type == v1::SHOOT_OPERATION_RESTORE && !succeeded);
  if (restoring && request.machines().deployment_replicas() == 0) return false;
  return request.hibernation_enabled();
}

inline bool MachinesMayExist(const v1::ComputeMcmReplicasRequest& request) {
  if (request.has_machines()) {
    return request.machines().deployment_replicas() > 0 || request.machines().machine_objects() > 0;
  }
  const bool hibernation_finished =
      request.hibernated() && request.last_operation_state() == v1::SHOOT_OPERATION_STATE_SUCCEEDED;
  return !request.workerless() && !request.never_started() && !hibernation_finished;
}

// Describes the first invariant that `response` breaks. Empty if it breaks none.
inline std::string Violation(const v1::ComputeMcmReplicasRequest& request,
                             const v1::ComputeMcmReplicasResponse& response) {
  if (!response.has_replicas() || !response.has_legacy_replicas()) return "a count is unset";
  if (response.replicas() == 0 && McmMustDeleteMachines(request) && MachinesMayExist(request)) {
    return "0 replicas while machines that need deleting may exist";
  }
  if (response.decided_by() == "mcm.meltdown-protection") {
    if (response.replicas() != request.deployment().replicas()) return "the hold changed the count";
    if (!request.deployment().meltdown_protection()) return "a hold without its annotation";
    if (request.self_hosted()) return "a hold on a Shoot that has no watchdog";
    if (request.hibernation_enabled() || request.hibernated() || request.deleting()) {
      return "a hold on a Shoot whose machines are not meant to stay";
    }
  } else if (response.replicas() != 0 && response.replicas() != 1) {
    return "replicas is neither 0 nor 1";
  }
  if (response.hibernation_state() == v1::HIBERNATION_STATE_UNSPECIFIED ||
      response.operation() == v1::SHOOT_OPERATION_UNSPECIFIED ||
      response.machine_evidence() == v1::MACHINE_EVIDENCE_UNSPECIFIED) {
    return "a derived value is unspecified";
  }
  const int legacy_remarks = static_cast<int>(test::Fired(response, "mcm.legacy-stuck")) +
                             static_cast<int>(test::Fired(response, "mcm.legacy-differs"));
  if (legacy_remarks != (response.replicas() == response.legacy_replicas() ? 0 : 1)) {
    return "the legacy findings disagree with the two counts";
  }
  return test::ExplanationViolation(request, response);
}

}  // namespace kverdict::mcm
