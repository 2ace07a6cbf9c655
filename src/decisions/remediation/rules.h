#pragma once

#include <array>

#include "values/rule.h"

namespace kverdict::rules::remediation {

// The whole health check.

inline constexpr Rule kPaused = {
    .id = "remediation.paused",
    .severity = kWarning,
    .summary = "The health check or its Cluster is paused, so nothing is judged or remediated.",
    .remedy =
        "To resume, remove the health check's annotation cluster.x-k8s.io/paused, and set the "
        "Cluster's spec.paused to false.",
};

// One machine's health: the first that matches decides.

inline constexpr Rule kMachineSkipped = {
    .id = "remediation.machine-skipped",
    .severity = kNote,
    .summary = "An annotation exempts the machine: it is no target and is in no count.",
    .remedy =
        "To have it checked, remove its annotations cluster.x-k8s.io/skip-remediation and "
        "cluster.x-k8s.io/paused.",
};

inline constexpr Rule kRequested = {
    .id = "remediation.requested",
    .severity = kWarning,
    .summary = "An annotation asks for the machine's remediation, so it is unhealthy.",
    .remedy = "To withdraw the request, remove the annotation cluster.x-k8s.io/remediate-machine.",
};

inline constexpr Rule kMachineFailed = {
    .id = "remediation.machine-failed",
    .severity = kWarning,
    .summary = "The machine has failed for good, so it is unhealthy.",
    .remedy =
        "Read the failure in the Machine's status and mend its cause, or the replacement may fail "
        "too.",
};

inline constexpr Rule kMachineCondition = {
    .id = "remediation.machine-condition",
    .severity = kWarning,
    .summary =
        "A Machine condition has matched a check for longer than its timeout, so the machine is "
        "unhealthy.",
    .remedy = "Mend what the condition reports, or lengthen the check's timeout.",
};

inline constexpr Rule kNodeDeleted = {
    .id = "remediation.node-deleted",
    .severity = kWarning,
    .summary = "The machine's Node is gone, so it is unhealthy at once.",
    .remedy =
        "Let the machine be replaced, or restart its kubelet so that the Node registers again.",
};

inline constexpr Rule kStartupTimeout = {
    .id = "remediation.startup-timeout",
    .severity = kWarning,
    .summary = "No Node joined within the startup timeout, so the machine is unhealthy.",
    .remedy =
        "Read the machine's boot log and look for pending certificate requests, or lengthen the "
        "startup timeout.",
};

inline constexpr Rule kNodeCondition = {
    .id = "remediation.node-condition",
    .severity = kWarning,
    .summary =
        "A Node condition has matched a check for longer than its timeout, so the machine is "
        "unhealthy.",
    .remedy = "Repair the Node or let the machine be replaced, or lengthen the check's timeout.",
};

inline constexpr Rule kMachineDeleting = {
    .id = "remediation.machine-deleting",
    .severity = kNote,
    .summary = "The machine is being deleted, and counts against the limit until it is gone.",
    .remedy =
        "Wait for the deletion. If it is stuck, look at the drain and at the Machine's finalizers.",
};

inline constexpr Rule kNotStarted = {
    .id = "remediation.not-started",
    .severity = kNote,
    .summary = "The machine has no Node yet, and counts against the limit.",
    .remedy = "Wait for its Node to join. If none does, read the machine's boot log.",
};

inline constexpr Rule kSuspect = {
    .id = "remediation.suspect",
    .severity = kWarning,
    .summary =
        "A check matches but has not timed out, or the Node is gone while checks are suspended; "
        "the machine counts against the limit.",
    .remedy = "Repair the machine before it is found unhealthy.",
};

inline constexpr Rule kExternallyAnnotated = {
    .id = "remediation.externally-annotated",
    .severity = kNote,
    .summary =
        "An external controller is still repairing the OpenShift machine, which counts against the "
        "limit.",
    .remedy =
        "Wait for that controller to remove the annotation host.metal3.io/external-remediation.",
};

inline constexpr Rule kHealthy = {
    .id = "remediation.healthy",
    .severity = kNote,
    .summary = "No check objects to the machine.",
    .remedy = "Nothing needs doing.",
    .quiet = true,
};

// The gate: the first that matches decides.

inline constexpr Rule kNoTargets = {
    .id = "remediation.no-targets",
    .severity = kNote,
    .summary = "The health check has no targets, so the gate is open and there is nothing to do.",
    .remedy = "If it should watch some machines, compare its selector and namespace with theirs.",
    .quiet = true,
};

inline constexpr Rule kBelowRange = {
    .id = "remediation.below-range",
    .severity = kWarning,
    .summary = "Fewer targets are not healthy than the range's lower end, so the gate is closed.",
    .remedy = "Repair any unhealthy machine by hand, or lower the start of the range.",
};

inline constexpr Rule kAboveRange = {
    .id = "remediation.above-range",
    .severity = kError,
    .summary = "More targets are not healthy than the range's upper end, so the gate is closed.",
    .remedy =
        "Look for a cause that the machines share and repair some by hand, or raise the end of the "
        "range.",
};

inline constexpr Rule kTooManyUnhealthy = {
    .id = "remediation.too-many-unhealthy",
    .severity = kError,
    .summary = "More targets are not healthy than the limit allows, so the gate is closed.",
    .remedy =
        "Look for a cause that the machines share and repair some by hand, or raise the limit.",
};

inline constexpr Rule kWithinLimit = {
    .id = "remediation.within-limit",
    .severity = kNote,
    .summary =
        "The number of targets that are not healthy is within the bounds, so the gate is open.",
    .remedy = "Nothing needs doing.",
    .quiet = true,
};

// Findings: each that applies is reported.

inline constexpr Rule kClosedByPending = {
    .id = "remediation.closed-by-pending",
    .severity = kWarning,
    .summary = "The unhealthy machines alone are within the limit; pending ones close the gate.",
    .remedy = "Wait for the pending machines or remove them, or raise the limit.",
};

inline constexpr Rule kRoundsToZero = {
    .id = "remediation.rounds-to-zero",
    .severity = kWarning,
    .summary =
        "The percentage rounds down to no machine at all, so nothing can ever be remediated.",
    .remedy = "Set the limit to 1, or to a percentage that covers one machine.",
};

inline constexpr Rule kDisabled = {
    .id = "remediation.disabled",
    .severity = kWarning,
    .summary = "The limit is zero or less, so nothing can ever be remediated.",
    .remedy = "Raise the limit to 1 or more, unless remediation is meant to be off.",
};

inline constexpr Rule kChecksSuspended = {
    .id = "remediation.checks-suspended",
    .severity = kWarning,
    .summary =
        "The Cluster's infrastructure or control plane is not ready, so no timer runs for some "
        "machines.",
    .remedy = "Repair the Cluster first: its conditions say what it is waiting for.",
};

inline constexpr Rule kMachinesSkipped = {
    .id = "remediation.machines-skipped",
    .severity = kNote,
    .summary = "Annotations exempt some selected machines from the health check.",
    .remedy =
        "To have them checked, remove their annotations cluster.x-k8s.io/skip-remediation and "
        "cluster.x-k8s.io/paused.",
};

inline constexpr Rule kNoOwner = {
    .id = "remediation.no-owner",
    .severity = kWarning,
    .summary = "An unhealthy machine has no controller that would replace it.",
    .remedy =
        "Replace such a machine by hand, or give the health check an external remediation "
        "template.",
};

inline constexpr Rule kStartTimeUnknown = {
    .id = "remediation.start-time-unknown",
    .severity = kWarning,
    .summary = "A timer lacks its start time, so it never expires.",
    .remedy =
        "Supply the time: the condition's lastTransitionTime or, for a machine without a Node, its "
        "creationTimestamp (Cluster API) or status.lastUpdated (OpenShift).",
};

inline constexpr Rule kNodesUnobserved = {
    .id = "remediation.nodes-unobserved",
    .severity = kNote,
    .summary =
        "The machines were judged from their own NodeReady conditions, without their Nodes, so the "
        "answer is advisory and calls for no action.",
    .remedy = "For an answer to act on, add the workload cluster's Nodes.",
    .command = "kubectl get nodes -o yaml --kubeconfig WORKLOAD_KUBECONFIG",
    .command_cluster = v1::TARGET_CLUSTER_WORKLOAD,
};

// Findings that need a dump.

inline constexpr Rule kNodeAbsent = {
    .id = "remediation.node-absent",
    .severity = kWarning,
    .summary = "A target's Node is not in the dump, and is taken as deleted.",
    .remedy = "Check that the dump holds every Node of the cluster.",
    .command = "kubectl get nodes -o yaml",
};

inline constexpr Rule kOverlap = {
    .id = "remediation.overlap",
    .severity = kWarning,
    .summary = "Another health check selects some of the same machines.",
    .remedy =
        "Make the selectors disjoint: each gate counts on its own, so one may remediate what the "
        "other holds back.",
};

inline constexpr Rule kFewerThanReported = {
    .id = "remediation.fewer-than-reported",
    .severity = kWarning,
    .summary = "The health check's status expects more machines than the dump holds.",
    .remedy = "Check that the dump holds every Machine of the namespace.",
};

inline constexpr Rule kStatusDiffers = {
    .id = "remediation.status-differs",
    .severity = kWarning,
    .summary =
        "The health check's own status or RemediationAllowed condition differs from this answer.",
    .remedy =
        "Check that the dump is complete and is judged at the time when it was taken. If it is, "
        "read the controller's log: it may be down or behind.",
};

inline constexpr std::array kAll = {&kPaused,           &kMachineSkipped,    &kRequested,
                                    &kMachineFailed,    &kMachineCondition,  &kNodeDeleted,
                                    &kStartupTimeout,   &kNodeCondition,     &kMachineDeleting,
                                    &kNotStarted,       &kSuspect,           &kExternallyAnnotated,
                                    &kHealthy,          &kNoTargets,         &kBelowRange,
                                    &kAboveRange,       &kTooManyUnhealthy,  &kWithinLimit,
                                    &kClosedByPending,  &kRoundsToZero,      &kDisabled,
                                    &kChecksSuspended,  &kMachinesSkipped,   &kNoOwner,
                                    &kStartTimeUnknown, &kNodesUnobserved,   &kNodeAbsent,
                                    &kOverlap,          &kFewerThanReported, &kStatusDiffers};

}  // namespace kverdict::rules::remediation
