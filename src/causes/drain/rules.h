#pragma once

#include <array>

#include "values/rule.h"

// What holds a Machine's drain, or its wait for volumes. A hold that may end by itself is a note
// until it has lasted, whatever its severity here.
namespace kverdict::rules::drain {

inline constexpr Rule kSkipped = {
    .id = "drain.skipped",
    .severity = kNote,
    .summary = "The Machine's controller leaves out the drain, or the wait for volumes.",
    .remedy = "Nothing to do, unless that step was meant to happen.",
};

inline constexpr Rule kTimedOut = {
    .id = "drain.timed-out",
    .severity = kNote,
    .summary =
        "The timeout of the drain or of the wait for volumes has run out, so it is given up.",
    .remedy = "The deletion goes on by itself. Check that the Node's workloads come up elsewhere.",
};

inline constexpr Rule kUnobserved = {
    .id = "drain.unobserved",
    .severity = kNote,
    .summary = "The input lacks the Machine's Node or its Pods, so what holds it is not known.",
    .remedy = "Add the objects of the cluster in which the Node runs, and of no other.",
};

inline constexpr Rule kControlPlaneCordoned = {
    .id = "drain.control-plane-cordoned",
    .severity = kWarning,
    .summary = "OpenShift starts no drain of a control plane Node while another is cordoned.",
    .remedy = "Finish the work on the other Node, or uncordon it if none is going on.",
};

inline constexpr Rule kPodTerminating = {
    .id = "drain.pod-terminating",
    .severity = kNote,
    .summary = "A Pod is shutting down, and the drain waits for its grace period.",
    .remedy = "Wait for the grace period to end.",
};

inline constexpr Rule kPodFinalizers = {
    .id = "drain.pod-finalizers",
    .severity = kWarning,
    .summary = "A deleted Pod is past its grace period, and finalizers keep it.",
    .remedy =
        "Check the controller that owns each finalizer. Remove one by hand only if that "
        "controller is gone for good.",
};

inline constexpr Rule kPodOverdue = {
    .id = "drain.pod-overdue",
    .severity = kWarning,
    .summary = "A deleted Pod is past its grace period, and its kubelet has not confirmed its end.",
    .remedy = "Read the Pod's events, and check the Node's kubelet and container runtime.",
};

inline constexpr Rule kLater = {
    .id = "drain.later",
    .severity = kNote,
    .summary = "A Pod's turn comes once the Pods of a lower drain order have gone.",
    .remedy = "See to the Pods that go first; these follow by themselves.",
};

inline constexpr Rule kPodAwaited = {
    .id = "drain.pod-awaited",
    .severity = kWarning,
    .summary = "A Pod is marked to be waited for: it is never evicted, and holds until it is gone.",
    .remedy = "Let the Pod finish, then delete it.",
};

inline constexpr Rule kNamespaceTerminating = {
    .id = "drain.namespace-terminating",
    .severity = kWarning,
    .summary = "A Pod's Namespace is being deleted, so its eviction is refused.",
    .remedy = "The Pod goes with its Namespace, whose conditions say what holds that deletion.",
};

inline constexpr Rule kSeveralBudgets = {
    .id = "drain.several-budgets",
    .severity = kWarning,
    .summary = "Several PodDisruptionBudgets cover one Pod, so its eviction is always refused.",
    .remedy = "Narrow their selectors, or delete the spare ones, until one covers the Pod.",
};

inline constexpr Rule kBudgetFailed = {
    .id = "drain.budget-failed",
    .severity = kWarning,
    .summary = "A PodDisruptionBudget could not be computed, so it allows no eviction.",
    .remedy =
        "Mend what its condition names. If its Pods' owner cannot be scaled, give it a "
        "whole number as minAvailable.",
};

inline constexpr Rule kBudgetStale = {
    .id = "drain.budget-stale",
    .severity = kWarning,
    .summary = "A PodDisruptionBudget's status is not up to date, so it allows no eviction.",
    .remedy = "If this lasts, check that kube-controller-manager runs and updates the budget.",
};

inline constexpr Rule kBudgetPaced = {
    .id = "drain.budget-paced",
    .severity = kNote,
    .summary = "A PodDisruptionBudget lets some of the Node's Pods go, and the others after them.",
    .remedy = "Nothing to do, as long as the replacements become ready.",
};

inline constexpr Rule kBudgetNever = {
    .id = "drain.budget-never",
    .severity = kWarning,
    .summary = "A PodDisruptionBudget would allow no eviction even with all of its Pods ready.",
    .remedy = "Add a replica or relax the budget, so that one Pod may be down.",
};

inline constexpr Rule kPodUnready = {
    .id = "drain.pod-unready",
    .severity = kWarning,
    .summary = "A Pod is not ready, and its PodDisruptionBudget keeps it while too few others are.",
    .remedy = "Get the budget's other Pods ready, or let it give up Pods that are not ready.",
};

inline constexpr Rule kBudgetExhausted = {
    .id = "drain.budget-exhausted",
    .severity = kWarning,
    .summary = "A PodDisruptionBudget allows no eviction until more of its Pods are ready.",
    .remedy = "Get the budget's other Pods ready; the drain then goes on by itself.",
};

inline constexpr Rule kVolumesAttached = {
    .id = "drain.volumes-attached",
    .severity = kWarning,
    .summary = "A volume is still attached to the drained Node, so its instance is not deleted.",
    .remedy =
        "See whether the Node still mounts it, and read the attachment's detach error and "
        "the CSI driver's log.",
};

inline constexpr Rule kDeadline = {
    .id = "drain.deadline",
    .severity = kNote,
    .summary = "A timeout will end the drain or the wait for volumes, whatever still holds it.",
    .remedy = "Mend what holds it before then, or the instance is deleted regardless.",
};

inline constexpr Rule kIncomplete = {
    .id = "drain.incomplete",
    .severity = kNote,
    .summary = "Evidence is missing or unreadable, so more may hold the Machine than is shown.",
    .remedy = "Add what is missing to the input.",
};

inline constexpr Rule kClear = {
    .id = "drain.clear",
    .severity = kNote,
    .summary = "Nothing in the input holds the drain, or the wait for volumes.",
    .remedy =
        "Nothing to do. If it lasts anyway, read the Machine controller's log: an admission "
        "webhook can refuse evictions too.",
};

inline constexpr std::array kAll = {
    &kSkipped,         &kTimedOut,
    &kUnobserved,      &kControlPlaneCordoned,
    &kPodTerminating,  &kPodFinalizers,
    &kPodOverdue,      &kLater,
    &kPodAwaited,      &kNamespaceTerminating,
    &kSeveralBudgets,  &kBudgetFailed,
    &kBudgetStale,     &kBudgetPaced,
    &kBudgetNever,     &kPodUnready,
    &kBudgetExhausted, &kVolumesAttached,
    &kDeadline,        &kIncomplete,
    &kClear,
};

}  // namespace kverdict::rules::drain
