#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "decisions/phase/core/dialects.h"
#include "decisions/phase/core/phases.h"

namespace kverdict::phase {
namespace {

// The machine approver leaves a request alone that comes this long after the Machine's creation.
constexpr absl::Duration kApprovalWindow = absl::Hours(2);

v1::WaitingFor JoiningStep(const v1::OpenShiftPhaseFacts& facts) {
  if (facts.node() == v1::NODE_PRESENCE_PRESENT) return v1::WAITING_FOR_NODE_LINK;
  switch (facts.csr()) {
    case v1::CSR_STATE_APPROVED:
      return v1::WAITING_FOR_NODE_REGISTRATION;
    case v1::CSR_STATE_PENDING:
    case v1::CSR_STATE_DENIED:
      return v1::WAITING_FOR_CSR_APPROVAL;
    case v1::CSR_STATE_NONE:
      return v1::WAITING_FOR_IGNITION;
    default:
      return v1::WAITING_FOR_NODE;
  }
}

v1::WaitingFor OpenShiftDeletionStep(const Request& request) {
  const v1::OpenShiftPhaseFacts& facts = request.openshift();
  if (facts.finalizer_removed()) return v1::WAITING_FOR_FINALIZERS;
  if (IsDrainDue(request)) {
    return request.pre_drain_hooks().empty() ? v1::WAITING_FOR_DRAIN
                                             : v1::WAITING_FOR_PRE_DRAIN_HOOK;
  }
  if (!request.pre_terminate_hooks().empty()) return v1::WAITING_FOR_PRE_TERMINATE_HOOK;
  if (facts.instance() != v1::INSTANCE_STATE_ABSENT) return v1::WAITING_FOR_INSTANCE_REMOVAL;
  if (!request.node_name().empty() && facts.node() != v1::NODE_PRESENCE_ABSENT) {
    return v1::WAITING_FOR_NODE_REMOVAL;
  }
  return v1::WAITING_FOR_FINALIZERS;
}

void RemarkOnCertificate(const v1::OpenShiftPhaseFacts& facts, Response& response) {
  const v1::WaitingFor step = response.waiting_for();
  if (step != v1::WAITING_FOR_NODE && step != v1::WAITING_FOR_IGNITION &&
      step != v1::WAITING_FOR_CSR_APPROVAL) {
    return;
  }
  Findings& findings = *response.mutable_findings();
  if (facts.csr() == v1::CSR_STATE_DENIED) {
    AddFinding(findings, rule::kCsrDenied,
               "Every certificate request of this kubelet was denied or has failed.");
  }
  if (facts.has_has_internal_dns() && !facts.has_internal_dns()) {
    AddFinding(findings, rule::kNoInternalDns,
               "The Machine has no InternalDNS address, so no certificate request can be approved "
               "for it automatically.");
  }
  if (const absl::Duration age = ToDuration(response.age()); age >= kApprovalWindow) {
    AddFinding(findings, rule::kCsrWindowClosed,
               absl::StrCat("The Machine is ", DurationText(age), " old; after ",
                            DurationText(kApprovalWindow),
                            " a new certificate request has to be approved by hand."));
  }
}

Verdict DecideOpenShift(const Request& request) {
  const v1::InstanceState instance = request.openshift().instance();
  const v1::MachinePhase reported = request.reported_phase();
  const bool provisioned = !request.provider_id().empty() || request.openshift().has_address();

  if (request.paused()) return Paused(request);
  if (IsBeingDeleted(request)) return Deleting(OpenShiftDeletionStep(request));
  if (reported == v1::MACHINE_PHASE_FAILED) {
    return Failed(rule::kFailedTerminal, "The Machine reports Failed, which is final.");
  }
  if (instance == v1::INSTANCE_STATE_CHECK_FAILED) {
    return {&rule::kProviderCheckFailed, reported, v1::WAITING_FOR_PROVIDER_CHECK,
            "The provider could not be asked about the instance, so the phase is kept."};
  }
  if (provisioned && instance == v1::INSTANCE_STATE_ABSENT) {
    return Failed(rule::kInstanceMissing, "The Machine had an instance, but it is gone.");
  }
  if (provisioned && !request.node_name().empty()) return Running(request);
  if (provisioned) {
    return {&rule::kProvisioned, v1::MACHINE_PHASE_PROVISIONED, JoiningStep(request.openshift()),
            "The Machine has an instance but no linked Node."};
  }
  if (instance == v1::INSTANCE_STATE_EXISTS) {
    return {&rule::kProviderIdMissing, reported, v1::WAITING_FOR_PROVIDER_ID,
            "The instance exists, but has no provider ID or address, so the phase is kept."};
  }
  if (request.error_reason() == "InvalidConfiguration") {
    return Failed(rule::kInvalidConfiguration, "The provider refused the Machine's configuration.");
  }
  if (reported == v1::MACHINE_PHASE_PROVISIONED || reported == v1::MACHINE_PHASE_RUNNING ||
      reported == v1::MACHINE_PHASE_DELETING) {
    return {&rule::kEvidenceMissing, reported, v1::WAITING_FOR_UNSPECIFIED,
            absl::StrCat("The Machine reports ", PhaseName(reported),
                         ", but has no provider ID, address or deletion timestamp to show it, so "
                         "the phase is kept.")};
  }
  return {&rule::kProvisioning, v1::MACHINE_PHASE_PROVISIONING, v1::WAITING_FOR_INSTANCE,
          "The Machine has no provider ID or address yet."};
}

void RemarkOnOpenShift(const Request& request, const Rule& decided, Response& response) {
  const v1::OpenShiftPhaseFacts& facts = request.openshift();
  Findings& findings = *response.mutable_findings();
  if (request.has_delete_annotation() && request.delete_annotation().empty() &&
      !IsBeingDeleted(request)) {
    AddFinding(findings, rule::kDeleteAnnotationEmpty,
               "The delete annotation is empty, so it does not mark the Machine.");
  }
  if (facts.spec_incomplete()) {
    AddFinding(findings, rule::kSpecIncomplete,
               "The Machine lacks its cluster label or its providerSpec. The controller refuses "
               "such a Machine, even its deletion.");
  }
  if (&decided == &rule::kRunning && facts.node() == v1::NODE_PRESENCE_ABSENT) {
    AddFinding(findings, rule::kNodeMissing,
               absl::StrCat("Node ", Echo(request.node_name()), " is not among the Nodes."));
  }
  RemarkOnCertificate(facts, response);
}

bool HasPhase(v1::MachinePhase phase) {
  return phase != v1::MACHINE_PHASE_PENDING && phase != v1::MACHINE_PHASE_UPDATING &&
         phase != v1::MACHINE_PHASE_DELETED && phase != v1::MACHINE_PHASE_UNKNOWN;
}

}  // namespace

const Dialect kOpenShift = {
    .field = "openshift",
    .decide = DecideOpenShift,
    .has_phase = HasPhase,
    .remark = RemarkOnOpenShift,
};

}  // namespace kverdict::phase
