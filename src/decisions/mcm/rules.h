#pragma once

#include <array>

#include "values/rule.h"

// The replicas of a Gardener Shoot's machine-controller-manager (MCM).
namespace kverdict::rules::mcm {

// The rules that decide.

inline constexpr Rule kWorkerless = {
    .id = "mcm.workerless",
    .severity = kNote,
    .summary = "Gardener manages no machines for the Shoot, so MCM gets 0 replicas.",
    .remedy = "Run no MCM for this Shoot.",
    .quiet = true,
};

inline constexpr Rule kForceDeletion = {
    .id = "mcm.force-deletion",
    .severity = kWarning,
    .summary = "A forced deletion abandons the machines, so MCM gets 0 replicas.",
    .remedy = "Delete any remaining VMs at the provider yourself.",
};

inline constexpr Rule kDeleting = {
    .id = "mcm.deleting",
    .severity = kNote,
    .summary = "The Shoot is being deleted, so MCM gets 1 replica to delete its machines.",
    .remedy = "Keep MCM running until the deletion has finished.",
};

inline constexpr Rule kMigrating = {
    .id = "mcm.migrating",
    .severity = kNote,
    .summary = "The machines are being handed to another seed, so MCM gets 0 replicas.",
    .remedy = "Leave MCM at 0 on this seed; the restore starts it on the new one.",
};

inline constexpr Rule kMeltdownProtection = {
    .id = "mcm.meltdown-protection",
    .severity = kWarning,
    .summary = "dependency-watchdog holds the MCM of an awake Shoot, so it keeps its replicas.",
    .remedy =
        "Do not scale MCM by hand. Find out why the kubelets cannot renew their leases; "
        "dependency-watchdog lifts the hold once they can.",
};

inline constexpr Rule kMachinesExist = {
    .id = "mcm.machines-exist",
    .severity = kNote,
    .summary = "The Shoot has machines, so MCM gets 1 replica.",
    .remedy = "Keep MCM running while there are machines.",
    .quiet = true,
};

inline constexpr Rule kMachinesUnknown = {
    .id = "mcm.machines-unknown",
    .severity = kNote,
    .summary =
        "Nothing shows whether the Shoot has machines. Where hibernation could strand them MCM "
        "gets 1 replica; elsewhere this is a remark.",
    .remedy = "Add the Shoot's MachineDeployments and Machines, or set `machines` in the request.",
};

inline constexpr Rule kHibernated = {
    .id = "mcm.hibernated",
    .severity = kNote,
    .summary = "The Shoot is hibernated, so MCM gets 0 replicas.",
    .remedy = "Leave MCM at 0 until the Shoot is woken.",
    .quiet = true,
};

inline constexpr Rule kCreatedHibernated = {
    .id = "mcm.created-hibernated",
    .severity = kNote,
    .summary = "The Shoot is being created hibernated and has no machines, so MCM gets 0 replicas.",
    .remedy = "Leave MCM at 0 until the Shoot is woken.",
};

inline constexpr Rule kHibernating = {
    .id = "mcm.hibernating",
    .severity = kNote,
    .summary = "The Shoot is going into hibernation, so MCM keeps 1 replica until it is there.",
    .remedy = "Keep MCM running until status.hibernated is true.",
};

inline constexpr Rule kWakingUp = {
    .id = "mcm.waking-up",
    .severity = kNote,
    .summary = "The Shoot is waking up, so MCM gets 1 replica to create its machines.",
    .remedy = "Start MCM and keep it running.",
};

inline constexpr Rule kRestoring = {
    .id = "mcm.restoring",
    .severity = kNote,
    .summary =
        "The Shoot is being restored and no MachineDeployment reports replicas yet, so MCM gets 0.",
    .remedy = "Leave MCM at 0 until the restore has put the Machine objects back.",
};

inline constexpr Rule kAwake = {
    .id = "mcm.awake",
    .severity = kNote,
    .summary = "The Shoot is awake, so MCM gets 1 replica.",
    .remedy = "Keep MCM running.",
    .quiet = true,
};

// Remarks, which change no answer.

inline constexpr Rule kNoMachinesInferred = {
    .id = "mcm.no-machines-inferred",
    .severity = kNote,
    .summary = "That the Shoot has no machines comes from its status alone.",
    .remedy = "To be sure, add the Shoot's MachineDeployments and Machines.",
    .quiet = true,
};

inline constexpr Rule kMeltdownUnchecked = {
    .id = "mcm.meltdown-unchecked",
    .severity = kNote,
    .summary = "MCM's Deployment was not looked at, and may be held down on purpose.",
    .remedy = "Add the Deployment machine-controller-manager before you scale it up.",
};

inline constexpr Rule kScaledDown = {
    .id = "mcm.scaled-down",
    .severity = kError,
    .summary = "MCM is at 0 replicas while machines need deleting, so hibernation is stuck.",
    .remedy = "Scale the Deployment machine-controller-manager to 1.",
};

inline constexpr Rule kApiServerDown = {
    .id = "mcm.api-server-down",
    .severity = kError,
    .summary = "The Shoot has machines, but MCM cannot work while kube-apiserver is at 0 replicas.",
    .remedy = "Scale up the Deployment kube-apiserver too, and its etcd if that is down.",
};

inline constexpr Rule kLegacyStuck = {
    .id = "mcm.legacy-stuck",
    .severity = kWarning,
    .summary = "Gardener's old replica function would give 0 here, and strand the machines.",
    .remedy = "Act on replicas, not legacyReplicas. Upgrade a Gardener that scales MCM to 0 here.",
};

inline constexpr Rule kLegacyDiffers = {
    .id = "mcm.legacy-differs",
    .severity = kNote,
    .summary = "Gardener's old replica function would give another answer.",
    .remedy = "Act on replicas; legacyReplicas is only for comparison.",
    .quiet = true,
};

inline constexpr std::array kAll = {
    &kWorkerless,    &kForceDeletion,   &kDeleting,    &kMigrating,          &kMeltdownProtection,
    &kMachinesExist, &kMachinesUnknown, &kHibernated,  &kCreatedHibernated,  &kHibernating,
    &kWakingUp,      &kRestoring,       &kAwake,       &kNoMachinesInferred, &kMeltdownUnchecked,
    &kScaledDown,    &kApiServerDown,   &kLegacyStuck, &kLegacyDiffers,
};

}  // namespace kverdict::rules::mcm
