#pragma once

#include <array>

#include "values/rule.h"

// A Machine's phase, in OpenShift's Machine API and in Cluster API.
namespace kverdict::rules::phase {

// The rules that decide. Their findings carry the remedy of the step that is waited for.

inline constexpr Rule kPaused = {
    .id = "machine.paused",
    .severity = kWarning,
    .summary = "The Machine is paused, so it keeps the phase that it reports.",
    .remedy = "End the pause when its controller should act on it again.",
};

inline constexpr Rule kDeleting = {
    .id = "machine.deleting",
    .severity = kNote,
    .summary = "The Machine has a deletion timestamp, so it is Deleting.",
    .remedy = "If it takes too long, look into the step that it is waiting for.",
};

inline constexpr Rule kFailedTerminal = {
    .id = "machine.failed-terminal",
    .severity = kError,
    .summary = "An OpenShift Machine that reports Failed stays Failed until it is deleted.",
    .remedy = "Mend the cause, then delete the Machine; a MachineSet replaces its own.",
};

inline constexpr Rule kProviderCheckFailed = {
    .id = "machine.provider-check-failed",
    .severity = kWarning,
    .summary = "The provider could not be asked about an OpenShift Machine, so its phase is kept.",
    .remedy = "Check the provider's credentials and the machine controller's log.",
};

inline constexpr Rule kInstanceMissing = {
    .id = "machine.instance-missing",
    .severity = kError,
    .summary = "A provisioned OpenShift Machine has lost its instance, so it is Failed.",
    .remedy = "Delete the Machine; a MachineSet replaces its own.",
};

inline constexpr Rule kFailureReported = {
    .id = "machine.failure-reported",
    .severity = kError,
    .summary = "A Cluster API v1beta1 Machine has a failure reason or message, so it is Failed.",
    .remedy = "Mend the cause, then delete the Machine; its owner replaces it.",
};

inline constexpr Rule kUpdating = {
    .id = "machine.updating",
    .severity = kNote,
    .summary = "A Cluster API Machine is being updated in place, so it is Updating.",
    .remedy = "If it takes too long, read the message of the Updating condition.",
};

inline constexpr Rule kRunning = {
    .id = "machine.running",
    .severity = kNote,
    .summary =
        "The Machine has an instance and a Node, so it is Running, however healthy the Node is.",
    .remedy = "Nothing to do.",
    .quiet = true,
};

inline constexpr Rule kProvisioned = {
    .id = "machine.provisioned",
    .severity = kNote,
    .summary = "The Machine has an instance but has not finished joining, so it is Provisioned.",
    .remedy = "If it takes too long, look into the step that it is waiting for.",
};

inline constexpr Rule kProviderIdMissing = {
    .id = "machine.provider-id-missing",
    .severity = kWarning,
    .summary =
        "An OpenShift Machine has an instance but no provider ID or address, so its phase is kept.",
    .remedy = "Read the machine controller's log to see why it cannot record the instance.",
};

inline constexpr Rule kInvalidConfiguration = {
    .id = "machine.invalid-configuration",
    .severity = kError,
    .summary = "The provider refused an OpenShift Machine's configuration, so it is Failed.",
    .remedy = "Correct the providerSpec in the MachineSet, then delete the Machine.",
};

inline constexpr Rule kPending = {
    .id = "machine.pending",
    .severity = kNote,
    .summary = "Provisioning of a Cluster API Machine has not begun, so it is Pending.",
    .remedy = "If it takes too long, look at its bootstrap config and its infrastructure machine.",
};

inline constexpr Rule kEvidenceMissing = {
    .id = "machine.evidence-missing",
    .severity = kWarning,
    .summary = "The facts neither show the reported phase nor lead to another, so it is kept.",
    .remedy = "Export the whole Machine, with its metadata, spec and status.",
};

inline constexpr Rule kProvisioning = {
    .id = "machine.provisioning",
    .severity = kNote,
    .summary = "The Machine's instance is still to be created, so it is Provisioning.",
    .remedy = "If it takes too long, check the provider's quota and the controller's log.",
};

// Remarks, which change no answer.

inline constexpr Rule kPhaseDrift = {
    .id = "machine.phase-drift",
    .severity = kWarning,
    .summary = "The Machine reports another phase than the one that its facts give.",
    .remedy = "Look again in a minute. If it lasts, check that the machine controller is running.",
};

inline constexpr Rule kIllegalTransition = {
    .id = "machine.illegal-transition",
    .severity = kWarning,
    .summary = "The move from the reported phase goes backwards, or out of a deletion.",
    .remedy =
        "Check whether the Machine was edited, or restored from a backup, before you act on it.",
};

inline constexpr Rule kStuck = {
    .id = "machine.stuck",
    .severity = kWarning,
    .summary = "The Machine has waited too long: by default 1 hour, or 6 hours in a deletion.",
    .remedy =
        "Look into the step that it is waiting for; the Machine's Events often name the cause.",
};

inline constexpr Rule kProviderError = {
    .id = "machine.provider-error",
    .severity = kWarning,
    .summary = "The Machine carries an error that does not make it Failed.",
    .remedy = "Mend the cause if the error lasts; the controller keeps trying.",
};

inline constexpr Rule kMarkedForDeletion = {
    .id = "machine.marked-for-deletion",
    .severity = kNote,
    .summary = "The delete annotation puts the Machine first in line at the next scale-down.",
    .remedy =
        "To remove the Machine, scale its owner down by one. To keep it, remove the annotation.",
};

inline constexpr Rule kDeleteAnnotationEmpty = {
    .id = "machine.delete-annotation-empty",
    .severity = kWarning,
    .summary = "An OpenShift Machine's delete annotation is empty, so it has no effect.",
    .remedy = "Give machine.openshift.io/delete-machine a value such as \"true\", or remove it.",
};

inline constexpr Rule kSpecIncomplete = {
    .id = "machine.spec-incomplete",
    .severity = kWarning,
    .summary =
        "An OpenShift Machine lacks its cluster label or providerSpec, so its controller refuses "
        "it.",
    .remedy =
        "Set the label machine.openshift.io/cluster-api-cluster and spec.providerSpec.value, "
        "unless they were only cut from the dump.",
};

inline constexpr Rule kNodeMissing = {
    .id = "machine.node-missing",
    .severity = kWarning,
    .summary = "A Running OpenShift Machine names a Node that is not there.",
    .remedy =
        "If it is really gone, restart the host's kubelet or delete the Machine. First make sure "
        "that you gave all Nodes.",
    .command = "kubectl get nodes -o yaml",
};

inline constexpr Rule kCsrDenied = {
    .id = "machine.csr-denied",
    .severity = kError,
    .summary =
        "The certificate request of an OpenShift Machine's kubelet was denied or has failed.",
    .remedy = "Read why with kubectl describe csr. If the host is yours, approve its next request.",
    .command = "kubectl certificate approve NAME",
};

inline constexpr Rule kNoInternalDns = {
    .id = "machine.no-internal-dns",
    .severity = kWarning,
    .summary =
        "An OpenShift Machine has no InternalDNS address, so no certificate request is approved "
        "for it automatically.",
    .remedy =
        "Find out why the provider reports none, or check the request and approve it yourself.",
    .command = "kubectl certificate approve NAME",
};

inline constexpr Rule kCsrWindowClosed = {
    .id = "machine.csr-window-closed",
    .severity = kWarning,
    .summary =
        "An OpenShift Machine is 2 hours old, so a new certificate request is not approved for it "
        "automatically.",
    .remedy =
        "Find the request with kubectl get csr, check that it is this host's, and approve it.",
    .command = "kubectl certificate approve NAME",
};

inline constexpr std::array kAll = {
    &kPaused,
    &kDeleting,
    &kFailedTerminal,
    &kProviderCheckFailed,
    &kInstanceMissing,
    &kFailureReported,
    &kUpdating,
    &kRunning,
    &kProvisioned,
    &kProviderIdMissing,
    &kInvalidConfiguration,
    &kPending,
    &kEvidenceMissing,
    &kProvisioning,
    &kPhaseDrift,
    &kIllegalTransition,
    &kStuck,
    &kProviderError,
    &kMarkedForDeletion,
    &kDeleteAnnotationEmpty,
    &kSpecIncomplete,
    &kNodeMissing,
    &kCsrDenied,
    &kNoInternalDns,
    &kCsrWindowClosed,
};

}  // namespace kverdict::rules::phase
