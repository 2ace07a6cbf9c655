#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/phase/core/dialects.h"
#include "decisions/phase/core/phases.h"

namespace kverdict::phase {
namespace {

constexpr std::array<std::pair<absl::string_view, v1::WaitingFor>, 8> kStepsByReason = {{
    {"WaitingForPreDrainHook", v1::WAITING_FOR_PRE_DRAIN_HOOK},
    {"DrainingNode", v1::WAITING_FOR_DRAIN},
    {"WaitingForVolumeDetach", v1::WAITING_FOR_VOLUME_DETACH},
    {"WaitingForPreTerminateHook", v1::WAITING_FOR_PRE_TERMINATE_HOOK},
    {"WaitingForInfrastructureDeletion", v1::WAITING_FOR_INSTANCE_REMOVAL},
    {"WaitingForBootstrapDeletion", v1::WAITING_FOR_BOOTSTRAP_REMOVAL},
    {"DeletingNode", v1::WAITING_FOR_NODE_REMOVAL},
    {"DeletionCompleted", v1::WAITING_FOR_FINALIZERS},
}};

v1::WaitingFor ClusterApiDeletionStep(const Request& request) {
  for (const auto& [reason, step] : kStepsByReason) {
    if (reason == request.cluster_api().deleting_reason()) return step;
  }
  const v1::ClusterApiPhaseFacts& facts = request.cluster_api();
  if (!facts.cluster_deleting() && !request.node_name().empty()) {
    // Unlike on OpenShift, these hooks hold a Machine whose drain is skipped or done.
    if (!request.pre_drain_hooks().empty()) return v1::WAITING_FOR_PRE_DRAIN_HOOK;
    if (!facts.pre_terminate_wait_started()) {
      // That wait begins after the drain, even one that timed out and so never succeeded.
      if (facts.volumes_detaching()) return v1::WAITING_FOR_VOLUME_DETACH;
      if (IsDrainDue(request)) return v1::WAITING_FOR_DRAIN;
    }
  }
  if (!request.pre_terminate_hooks().empty()) return v1::WAITING_FOR_PRE_TERMINATE_HOOK;
  return v1::WAITING_FOR_INSTANCE_REMOVAL;
}

Verdict DecideClusterApi(const Request& request) {
  const v1::ClusterApiPhaseFacts& facts = request.cluster_api();
  const v1::MachinePhase reported = request.reported_phase();

  if (request.paused()) return Paused(request);
  if (IsBeingDeleted(request)) return Deleting(ClusterApiDeletionStep(request));
  if (facts.failure_is_terminal() && HasError(request)) {
    return Failed(rule::kFailureReported, "The Machine has a failure that is not retried.");
  }
  if (facts.updating()) {
    return {&rule::kUpdating, v1::MACHINE_PHASE_UPDATING, v1::WAITING_FOR_UPDATE,
            "The Machine is being updated in place."};
  }
  if (!request.node_name().empty() && facts.infrastructure_ready()) return Running(request);
  if (!request.provider_id().empty()) {
    return {&rule::kProvisioned, v1::MACHINE_PHASE_PROVISIONED,
            facts.infrastructure_ready() ? v1::WAITING_FOR_NODE : v1::WAITING_FOR_INSTANCE,
            absl::StrCat("The Machine has the provider ID ", Echo(request.provider_id()), ".")};
  }
  if (facts.bootstrap_ready() && !facts.infrastructure_ready()) {
    return {&rule::kProvisioning, v1::MACHINE_PHASE_PROVISIONING, v1::WAITING_FOR_INSTANCE,
            "The Machine has its bootstrap data, but its infrastructure is not ready."};
  }
  if (reported == v1::MACHINE_PHASE_UNSPECIFIED || reported == v1::MACHINE_PHASE_PENDING) {
    return {&rule::kPending, v1::MACHINE_PHASE_PENDING,
            facts.bootstrap_ready() ? v1::WAITING_FOR_PROVIDER_ID : v1::WAITING_FOR_BOOTSTRAP_DATA,
            "The Machine has no provider ID yet."};
  }
  return {&rule::kEvidenceMissing, reported,
          facts.infrastructure_ready() ? v1::WAITING_FOR_PROVIDER_ID : v1::WAITING_FOR_UNSPECIFIED,
          absl::StrCat("The Machine reports ", PhaseName(reported),
                       " and no fact leads to another phase, so that is kept.")};
}

bool HasEveryPhase(v1::MachinePhase /*phase*/) { return true; }

}  // namespace

const Dialect kClusterApi = {
    .field = "cluster_api",
    .decide = DecideClusterApi,
    .has_phase = HasEveryPhase,
    .remedy = &StepText::cluster_api_remedy,
    .empty_delete_annotation_marks = true,
};

}  // namespace kverdict::phase
