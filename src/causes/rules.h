#pragma once

#include <array>

#include "values/rule.h"

// What controllers report, and what follows from joining a Machine to the objects around it.
namespace kverdict::rules::cause {

// A Machine that does not come up.

inline constexpr Rule kNodeUnlinked = {
    .id = "cause.node-unlinked",
    .severity = kWarning,
    .summary = "A Node has registered that looks like the Machine's, but the two are not linked.",
    .remedy =
        "Give the Node the Machine's provider ID; the cloud controller or the kubelet sets it.",
};

inline constexpr Rule kCsrPending = {
    .id = "cause.csr-pending",
    .severity = kWarning,
    .summary = "The certificate request of an OpenShift Machine's kubelet is not approved yet.",
    .remedy = "Check that the request is this host's, and approve it.",
};

inline constexpr Rule kCluster = {
    .id = "cause.cluster",
    .severity = kWarning,
    .summary = "The Machine waits for its Cluster, whose conditions say what it lacks.",
    .remedy = "Mend the Cluster first; its Machines follow by themselves.",
};

inline constexpr Rule kInfrastructure = {
    .id = "cause.infrastructure",
    .severity = kWarning,
    .summary = "A Cluster API Machine's infrastructure machine is not ready, and says why.",
    .remedy = "Mend what the provider reports, in the cloud or in the machine template.",
};

inline constexpr Rule kBootstrap = {
    .id = "cause.bootstrap",
    .severity = kWarning,
    .summary = "A Cluster API Machine's bootstrap config is not ready, and says why.",
    .remedy = "Mend what the bootstrap provider reports, in the config or in its template.",
};

inline constexpr Rule kProvider = {
    .id = "cause.provider",
    .severity = kWarning,
    .summary = "The provider reports a failure in an OpenShift Machine's status.",
    .remedy =
        "Mend what the provider reports. If the providerSpec is wrong, correct it in the "
        "MachineSet and delete the Machine.",
};

inline constexpr Rule kEvent = {
    .id = "cause.event",
    .severity = kNote,
    .summary =
        "A Machine that waits has Warning Events. It is a warning if one says that the awaited "
        "step failed, or the Machine is stuck.",
    .remedy = "Mend what the Event reports; the controller keeps trying.",
};

// A Machine that is sick.

inline constexpr Rule kNodeGone = {
    .id = "cause.node-gone",
    .severity = kWarning,
    .summary = "The Node of a Machine that is not being deleted is gone.",
    .remedy =
        "If the host still runs, restart its kubelet. If not, delete the Machine, so that its "
        "owner replaces it.",
};

inline constexpr Rule kNodeUnhealthy = {
    .id = "cause.node-unhealthy",
    .severity = kWarning,
    .summary =
        "The Machine's Node is not ready or reports trouble. A note for the first 5 minutes.",
    .remedy = "Check the host and its kubelet.",
};

inline constexpr Rule kComponentUnhealthy = {
    .id = "cause.component-unhealthy",
    .severity = kWarning,
    .summary =
        "A Running control plane Machine reports that etcd or a static Pod on it is unhealthy.",
    .remedy = "Read that component's log on the host, and repair it before any other is replaced.",
};

inline constexpr Rule kUnhealthy = {
    .id = "cause.unhealthy",
    .severity = kWarning,
    .summary = "A health check finds the Machine unhealthy.",
    .remedy =
        "Find out what failed on the host before it is gone, or its replacement may fail too.",
};

inline constexpr Rule kRemediationBlocked = {
    .id = "cause.remediation-blocked",
    .severity = kWarning,
    .summary = "The Machine is unhealthy, but its health check's gate is closed.",
    .remedy =
        "Look for a cause that the machines share and repair some by hand, or raise the limit.",
};

inline constexpr Rule kOwnerReports = {
    .id = "cause.owner-reports",
    .severity = kWarning,
    .summary = "The Machine's condition OwnerRemediated says that its owner has not replaced it.",
    .remedy =
        "Clear the reason that the owner gives. Deleting the Machine by hand skips its checks.",
};

inline constexpr Rule kExternalRemediation = {
    .id = "cause.external-remediation",
    .severity = kWarning,
    .summary =
        "The Machine's repair is left to an external controller, or could not be handed to it.",
    .remedy = "Let that controller finish. If no repair can help, delete the Machine.",
};

inline constexpr Rule kUnwatched = {
    .id = "cause.unwatched",
    .severity = kWarning,
    .summary =
        "The Machine is sick, and no health check in the input selects it, or those that do are "
        "paused or skip it.",
    .remedy = "Nothing in the input replaces it. Add a MachineHealthCheck, or do that by hand.",
};

inline constexpr Rule kSelectorMisses = {
    .id = "cause.selector-misses",
    .severity = kWarning,
    .summary = "A health check's selector misses, by one label, Machines that no other selects.",
    .remedy = "If the health check is meant to apply, correct its selector or the label.",
};

inline constexpr Rule kUnobserved = {
    .id = "cause.unobserved",
    .severity = kNote,
    .summary =
        "The Machine is sick, and a health check that selects it, or may, could not be decided.",
    .remedy = "Run with --decision remediation and no --name to see what that health check lacks.",
};

// A Machine that does not go.

inline constexpr Rule kDeletion = {
    .id = "cause.deletion",
    .severity = kWarning,
    .summary = "A condition of a Machine that is being deleted says what the deletion waits for.",
    .remedy = "Clear what the controller names; it keeps trying.",
};

// Shoots.

inline constexpr Rule kShootError = {
    .id = "cause.shoot-error",
    .severity = kWarning,
    .summary = "The Shoot's last operation has errors.",
    .remedy = "Mend what Gardener reports. An operation in the state Failed also needs a retry.",
};

inline constexpr Rule kShootCondition = {
    .id = "cause.shoot-condition",
    .severity = kWarning,
    .summary = "A constraint or a condition of the Shoot is False.",
    .remedy = "Mend what Gardener reports; it checks again by itself.",
};

// Any subject.

inline constexpr Rule kHeldBy = {
    .id = "cause.held-by",
    .severity = kWarning,
    .summary = "The subject waits for another Machine, whose own cause this finding repeats.",
    .remedy = "Clear that Machine's cause first.",
};

inline constexpr std::array kAll = {
    &kNodeUnlinked,  &kCsrPending,
    &kCluster,       &kInfrastructure,
    &kBootstrap,     &kProvider,
    &kEvent,         &kNodeGone,
    &kNodeUnhealthy, &kComponentUnhealthy,
    &kUnhealthy,     &kRemediationBlocked,
    &kOwnerReports,  &kExternalRemediation,
    &kUnwatched,     &kSelectorMisses,
    &kUnobserved,    &kDeletion,
    &kShootError,    &kShootCondition,
    &kHeldBy,
};

}  // namespace kverdict::rules::cause
