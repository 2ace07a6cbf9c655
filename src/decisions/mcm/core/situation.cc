#include "decisions/mcm/core/situation.h"

namespace kverdict::mcm {
namespace {

using Request = v1::ComputeMcmReplicasRequest;

bool Succeeded(const Request& request) {
  return request.last_operation_state() == v1::SHOOT_OPERATION_STATE_SUCCEEDED;
}

v1::HibernationState HibernationOf(const Request& request) {
  if (request.hibernation_enabled()) {
    return request.hibernated() ? v1::HIBERNATION_STATE_HIBERNATED
                                : v1::HIBERNATION_STATE_HIBERNATING;
  }
  return request.hibernated() ? v1::HIBERNATION_STATE_WAKING_UP : v1::HIBERNATION_STATE_AWAKE;
}

v1::ShootOperation OperationOf(const Request& request) {
  const v1::ShootOperation last = request.last_operation_type();
  const bool builds = last == v1::SHOOT_OPERATION_CREATE || last == v1::SHOOT_OPERATION_RESTORE;
  const bool aborted = request.last_operation_state() == v1::SHOOT_OPERATION_STATE_ABORTED;

  if (request.deleting()) return v1::SHOOT_OPERATION_DELETE;
  if (request.migration_due()) return v1::SHOOT_OPERATION_MIGRATE;
  if (last == v1::SHOOT_OPERATION_UNSPECIFIED) return v1::SHOOT_OPERATION_CREATE;
  if (builds && Succeeded(request)) return v1::SHOOT_OPERATION_RECONCILE;
  if (last == v1::SHOOT_OPERATION_MIGRATE && (Succeeded(request) || aborted)) {
    return v1::SHOOT_OPERATION_RESTORE;
  }
  return last;
}

v1::MachineEvidence EvidenceOf(const Request& request) {
  const v1::ShootMachines& machines = request.machines();
  if (machines.deployment_replicas() > 0 || machines.machine_objects() > 0) {
    return v1::MACHINE_EVIDENCE_SOME;
  }
  if (request.has_machines() || request.never_started()) return v1::MACHINE_EVIDENCE_NONE;
  // Hibernation ends only once the machines are gone, and nothing has run since.
  if (request.hibernated() && Succeeded(request)) return v1::MACHINE_EVIDENCE_NONE;
  return v1::MACHINE_EVIDENCE_UNKNOWN;
}

}  // namespace

Situation SituationOf(const Request& request) {
  const v1::HibernationState hibernation = HibernationOf(request);
  const v1::ShootOperation operation = OperationOf(request);
  const v1::MachineEvidence evidence = EvidenceOf(request);
  const bool legacy_asleep =
      hibernation == v1::HIBERNATION_STATE_HIBERNATED ||
      (request.hibernation_enabled() && operation == v1::SHOOT_OPERATION_CREATE);
  return {
      .hibernation = hibernation,
      .operation = operation,
      .evidence = evidence,
      .evidence_inferred = evidence == v1::MACHINE_EVIDENCE_NONE && !request.has_machines(),
      .meltdown_possible = !request.self_hosted() && hibernation == v1::HIBERNATION_STATE_AWAKE &&
                           operation == v1::SHOOT_OPERATION_RECONCILE &&
                           evidence != v1::MACHINE_EVIDENCE_NONE,
      .legacy_replicas = legacy_asleep ? 0 : 1,
  };
}

}  // namespace kverdict::mcm
