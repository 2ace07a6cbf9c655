#pragma once

#include <array>

#include "values/rule.h"

// The Machines of Gardener's machine-controller-manager (MCM).
namespace kverdict::rules::gardener {

// The rules that decide.

inline constexpr Rule kTerminating = {
    .id = "gardener.terminating",
    .severity = kNote,
    .summary = "The Gardener Machine is being deleted.",
    .remedy = "If it takes too long, read the log of machine-controller-manager.",
};

inline constexpr Rule kCreating = {
    .id = "gardener.creating",
    .severity = kNote,
    .summary = "The Gardener Machine has no VM yet: it has no phase, or is in CrashLoopBackOff.",
    .remedy = "If it takes too long, check the cloud's quota and the Shoot's credentials.",
};

inline constexpr Rule kPending = {
    .id = "gardener.pending",
    .severity = kNote,
    .summary = "The Gardener Machine has a VM, and waits for its Node to join and be ready.",
    .remedy =
        "If it takes too long, read the VM's console, and check that it reaches the Shoot's API "
        "server and that the node-critical Pods start.",
};

inline constexpr Rule kRunning = {
    .id = "gardener.running",
    .severity = kNote,
    .summary = "The Gardener Machine is Running.",
    .remedy = "Nothing to do.",
    .quiet = true,
};

inline constexpr Rule kUpdating = {
    .id = "gardener.updating",
    .severity = kNote,
    .summary = "The Gardener Machine is being updated in place.",
    .remedy = "If it takes too long, read the log of gardener-node-agent on the host.",
};

inline constexpr Rule kUnhealthy = {
    .id = "gardener.unhealthy",
    .severity = kWarning,
    .summary = "The Gardener Machine's Node is unhealthy or gone, or its in-place update failed.",
    .remedy = "Check the host and its kubelet before the health timeout has the Machine replaced.",
};

inline constexpr Rule kFailed = {
    .id = "gardener.failed",
    .severity = kWarning,
    .summary =
        "The Gardener Machine has failed, so its MachineSet replaces it unless it is preserved.",
    .remedy = "Mend the cause, or the replacement may fail too.",
};

inline constexpr Rule kUnobserved = {
    .id = "gardener.unobserved",
    .severity = kNote,
    .summary = "The Gardener Machine has no status, or a phase that is not known.",
    .remedy = "Export the whole Machine from the seed, with its status.",
};

// Remarks.

inline constexpr Rule kOperationFailed = {
    .id = "gardener.operation-failed",
    .severity = kWarning,
    .summary = "The Gardener Machine's last operation failed.",
    .remedy = "Mend what it reports; machine-controller-manager keeps trying.",
};

inline constexpr Rule kOverdue = {
    .id = "gardener.overdue",
    .severity = kWarning,
    .summary = "The timeout of the Gardener Machine's phase has passed, and it has not moved on.",
    .remedy = "Check that machine-controller-manager runs and is not frozen.",
};

inline constexpr Rule kQueued = {
    .id = "gardener.queued",
    .severity = kWarning,
    .summary =
        "An unhealthy Gardener Machine is past its timeout, but its MachineDeployment replaces one "
        "at a time.",
    .remedy = "Clear what holds the other Machine.",
};

inline constexpr std::array kAll = {&kTerminating,     &kCreating,  &kPending, &kRunning,
                                    &kUpdating,        &kUnhealthy, &kFailed,  &kUnobserved,
                                    &kOperationFailed, &kOverdue,   &kQueued};

}  // namespace kverdict::rules::gardener
