#pragma once

#include <array>

#include "values/rule.h"

// The rules of ExplainRestrictions. An id that starts with `system.` follows from how Kubernetes or
// the workload behaves; `user.` and `vpa.` follow from a setting.
namespace kverdict::rules::restrictions {

// Step 1: the mode.
inline constexpr Rule kAutomationDisabled = {
    .id = "user.automation-disabled",
    .severity = kNote,
    .summary = "The automation mode is Disabled, so the answer is only advice.",
    .remedy = "Set automationMode to Enabled, or apply the proposed patch yourself.",
};
inline constexpr Rule kLabelSelector = {
    .id = "user.label-selector",
    .severity = kNote,
    .summary = "The label selectors leave the workload out, so the answer is only advice.",
    .remedy = "Change the workload's labels or workloadLabelSelectors.",
};
inline constexpr Rule kStopAllAutomation = {
    .id = "user.stop-all-automation",
    .severity = kWarning,
    .summary = "The cluster's kill switch is on, so the answer is only advice.",
    .remedy = "Set stopAllAutomation and cleanupAllAutomation to false.",
};

// Step 2: fixed containers.
inline constexpr Rule kSidecar = {
    .id = "system.sidecar",
    .severity = kNote,
    .summary =
        "An injected container keeps its values, because no patch of the template reaches it.",
    .remedy =
        "Set the values in the injector's configuration, or in the pod annotations that it reads.",
};
inline constexpr Rule kVpaModeOff = {
    .id = "vpa.mode-off",
    .severity = kNote,
    .summary = "A container whose VerticalPodAutoscaler policy has mode Off keeps its values.",
    .remedy = "Set the container's mode to Auto in spec.resourcePolicy.containerPolicies.",
};
inline constexpr Rule kPodLevelResources = {
    .id = "system.pod-level-resources",
    .severity = kWarning,
    .summary = "The containers of a pod with resources of its own keep their values.",
    .remedy = "Resize the template's spec.resources by hand, or remove it.",
};

// Step 3: clamps.
inline constexpr Rule kVpaMinAllowed = {
    .id = "vpa.min-allowed",
    .severity = kNote,
    .summary = "A request is raised to the VerticalPodAutoscaler's minAllowed.",
    .remedy = "Lower minAllowed in spec.resourcePolicy.containerPolicies.",
};
inline constexpr Rule kVpaMaxAllowed = {
    .id = "vpa.max-allowed",
    .severity = kWarning,
    .summary = "A request is lowered to the VerticalPodAutoscaler's maxAllowed.",
    .remedy = "Raise maxAllowed in spec.resourcePolicy.containerPolicies.",
};
inline constexpr Rule kCpuRequestMinimum = {
    .id = "user.cpu-request-minimum",
    .severity = kNote,
    .summary = "A CPU request is raised to the configured minimum.",
    .remedy = "Lower restrictions.cpuManagement.request.minimumCores.",
};
inline constexpr Rule kCpuRequestMaximum = {
    .id = "user.cpu-request-maximum",
    .severity = kNote,
    .summary = "A CPU request is lowered to the configured maximum.",
    .remedy = "Raise restrictions.cpuManagement.request.maximumCores.",
};
inline constexpr Rule kMemoryRequestMinimum = {
    .id = "user.memory-request-minimum",
    .severity = kNote,
    .summary = "A memory request is raised to the configured minimum.",
    .remedy = "Lower restrictions.memoryManagement.request.minimumGiB.",
};
inline constexpr Rule kMemoryRequestMaximum = {
    .id = "user.memory-request-maximum",
    .severity = kNote,
    .summary = "A memory request is lowered to the configured maximum.",
    .remedy = "Raise restrictions.memoryManagement.request.maximumGiB.",
};
inline constexpr Rule kMemoryLimitMinimum = {
    .id = "user.memory-limit-minimum",
    .severity = kNote,
    .summary = "A memory limit is raised to the configured minimum.",
    .remedy = "Lower restrictions.memoryManagement.limit.minimumGiB.",
};
inline constexpr Rule kMemoryLimitMaximum = {
    .id = "user.memory-limit-maximum",
    .severity = kNote,
    .summary = "A memory limit is lowered to the configured maximum.",
    .remedy = "Raise restrictions.memoryManagement.limit.maximumGiB.",
};

// Step 4: holds.
inline constexpr Rule kCpuRequestIncreaseDisabled = {
    .id = "user.cpu-request-increase-disabled",
    .severity = kNote,
    .summary = "A CPU request may not rise above both its current and its original value.",
    .remedy = "Set restrictions.cpuManagement.request.increaseEnabled to true.",
};
inline constexpr Rule kCpuRequestDecreaseDisabled = {
    .id = "user.cpu-request-decrease-disabled",
    .severity = kNote,
    .summary = "A CPU request may not fall below both its current and its original value.",
    .remedy = "Set restrictions.cpuManagement.request.decreaseEnabled to true.",
};
inline constexpr Rule kMemoryRequestIncreaseDisabled = {
    .id = "user.memory-request-increase-disabled",
    .severity = kNote,
    .summary = "A memory request may not rise above both its current and its original value.",
    .remedy = "Set restrictions.memoryManagement.request.increaseEnabled to true.",
};
inline constexpr Rule kMemoryRequestDecreaseDisabled = {
    .id = "user.memory-request-decrease-disabled",
    .severity = kNote,
    .summary = "A memory request may not fall below both its current and its original value.",
    .remedy = "Set restrictions.memoryManagement.request.decreaseEnabled to true.",
};
inline constexpr Rule kMemoryLimitIncreaseDisabled = {
    .id = "user.memory-limit-increase-disabled",
    .severity = kNote,
    .summary = "A memory limit may not rise above both its current and its original value.",
    .remedy = "Set restrictions.memoryManagement.limit.increaseEnabled to true.",
};
inline constexpr Rule kMemoryLimitDecreaseDisabled = {
    .id = "user.memory-limit-decrease-disabled",
    .severity = kNote,
    .summary = "A memory limit may not fall below both its current and its original value.",
    .remedy = "Set restrictions.memoryManagement.limit.decreaseEnabled to true.",
};
inline constexpr Rule kKeepCpuLimit = {
    .id = "user.keep-cpu-limit",
    .severity = kNote,
    .summary = "A CPU limit is not removed while keepLimit is on.",
    .remedy = "Set restrictions.cpuManagement.limit.keepLimit to false.",
};
inline constexpr absl::string_view kKeepTheCpuLimitInstead =
    "Remove the limit first, and ask again with a recommendation made 24 hours later. Or keep the "
    "limit and save now: set "
    "spec.automation.operational.restrictions.cpuManagement.limit.keepLimit "
    "to true in a NamespaceAutomationConfig (perfectscale.io/v1), which may be a file given with "
    "-f.";
inline constexpr Rule kCpuLimitRemovalHoldsCpu = {
    .id = "system.cpu-limit-removal-holds-cpu",
    .severity = kNote,
    .summary = "CPU is not lowered in the change that removes the container's CPU limit.",
    .remedy = kKeepTheCpuLimitInstead,
};
inline constexpr Rule kCpuLimitRemovalHoldsMemory = {
    .id = "system.cpu-limit-removal-holds-memory",
    .severity = kNote,
    .summary = "Memory is not lowered in the change that removes the container's CPU limit.",
    .remedy = kKeepTheCpuLimitInstead,
};
inline constexpr Rule kKeepCpuLimitThrottling = {
    .id = "user.keep-cpu-limit-throttling",
    .severity = kWarning,
    .summary =
        "The CPU request of a container that is throttled under a kept limit is not lowered.",
    .remedy = "Raise the CPU limit, or set restrictions.cpuManagement.limit.keepLimit to false.",
};
inline constexpr Rule kDaemonSetDecreaseOnly = {
    .id = "system.daemonset-decrease-only",
    .severity = kWarning,
    .summary =
        "Automation does not raise a DaemonSet's values above both the current and the original "
        "ones.",
    .remedy = "Check that every node has room, then raise the value in the DaemonSet by hand.",
};
inline constexpr Rule kJvmHeap = {
    .id = "system.jvm-heap",
    .severity = kWarning,
    .summary =
        "A memory request stays at or above the JVM's heap size, and a limit a quarter above it.",
    .remedy = "Lower -Xmx and -Xms first, or size the heap with -XX:MaxRAMPercentage.",
};
inline constexpr Rule kMemoryInUse = {
    .id = "system.memory-in-use",
    .severity = kWarning,
    .summary = "Memory is not lowered to less than a tenth above what the fullest pod uses.",
    .remedy = "Make the recommendation again from recent usage, or lower what the container uses.",
};
inline constexpr Rule kRecentOomKill = {
    .id = "system.recent-oom-kill",
    .severity = kWarning,
    .summary = "Memory is not lowered for 7 days after the container was killed for lack of it.",
    .remedy = "Find out why the container ran out of memory; it may need more, not less.",
};
inline constexpr Rule kWasteBelowThreshold = {
    .id = "user.waste-below-threshold",
    .severity = kNote,
    .summary =
        "Automation lowers nothing while the monthly waste is below the threshold, or unknown.",
    .remedy =
        "Report the workload's monthlyWasteUSD, or lower restrictions.workloadMinWasteUSDPerMonth.",
};

// Step 5: changes too small to make.
inline constexpr Rule kInsignificantChange = {
    .id = "system.insignificant-change",
    .severity = kNote,
    .summary = "A change of under 5%, 10m or 10Mi is not worth restarting the pods.",
    .remedy = "Nothing needs doing. To have the exact value, set it in the template by hand.",
};

// Step 6: request and limit.
inline constexpr Rule kLimitWithoutRequest = {
    .id = "system.limit-without-request",
    .severity = kWarning,
    .summary =
        "A limit is not set without a request, because Kubernetes would request the whole limit.",
    .remedy = "Give the container a request, or recommend one and allow its increase.",
};
inline constexpr Rule kRequestAboveLimit = {
    .id = "system.request-above-limit",
    .severity = kWarning,
    .summary =
        "A request and its limit stop where they meet, because a request may not exceed its limit.",
    .remedy =
        "Recommend both the request and the limit, and allow both to move, or change the "
        "template's limit.",
};

// Step 7: LimitRanges, which also act in steps 4 and 8.
inline constexpr Rule kLimitRange = {
    .id = "system.limit-range",
    .severity = kWarning,
    .summary = "Values that a LimitRange would refuse, or undo with a default, are not set.",
    .remedy = "Widen the LimitRange's spec.limits, or recommend values that it admits.",
};

// Step 8: the pod.
inline constexpr Rule kResourceQuota = {
    .id = "system.resource-quota",
    .severity = kWarning,
    .summary = "Values with which a ResourceQuota would or might refuse new pods are not set.",
    .remedy = "Raise the quota's spec.hard, or free some of it.",
};
inline constexpr Rule kNodeCapacity = {
    .id = "system.node-capacity",
    .severity = kWarning,
    .summary = "Requests are not raised when the pod would then fit on no eligible node.",
    .remedy = "Add a larger node, or widen the pod's nodeSelector, affinity or tolerations.",
};
inline constexpr Rule kNodesUnknown = {
    .id = "system.nodes-unknown",
    .severity = kWarning,
    .summary =
        "With no eligible node known, automation raises no request, and advice carries a note.",
    .remedy =
        "Add the Nodes to the input, with the pod's RuntimeClass if it names one, and check that "
        "the pod may run on one.",
    .command = "kubectl get nodes -o yaml",
};
inline constexpr Rule kHpaUsageUnknown = {
    .id = "system.hpa-usage-unknown",
    .severity = kWarning,
    .summary =
        "A request that a HorizontalPodAutoscaler divides by is not lowered while usage is "
        "unknown.",
    .remedy = "Give each container's observed.usage, or add the PodMetrics.",
    .command = "kubectl get pods.metrics.k8s.io -o yaml",
};
inline constexpr Rule kHpaSidecar = {
    .id = "system.hpa-sidecar",
    .severity = kWarning,
    .summary =
        "Requests are not lowered when a busy sidecar would then make the autoscaler add pods.",
    .remedy =
        "Raise the sidecar's request, or scale on a ContainerResource metric of the main "
        "container.",
};
inline constexpr Rule kHpaUtilization = {
    .id = "system.hpa-utilization",
    .severity = kWarning,
    .summary = "Requests are not lowered when the autoscaler would then add pods.",
    .remedy = "Raise the autoscaler's averageUtilization, or scale on an averageValue.",
};
inline constexpr Rule kQuotaNoRoomToSurge = {
    .id = "system.quota-no-room-to-surge",
    .severity = kWarning,
    .summary = "A note: a quota has no room for the rollout's first extra pod.",
    .remedy =
        "Raise the quota's spec.hard, or let the rollout remove a pod first with maxUnavailable.",
};

// Step 9: delays.
inline constexpr Rule kRecentCpuLimitRemovalHoldsCpu = {
    .id = "system.recent-cpu-limit-removal-holds-cpu",
    .severity = kNote,
    .summary = "CPU is not lowered for 24 hours after the container's CPU limit was removed.",
    .remedy = "Ask again, with a new recommendation, 24 hours after the removal.",
};
inline constexpr Rule kRecentCpuLimitRemovalHoldsMemory = {
    .id = "system.recent-cpu-limit-removal-holds-memory",
    .severity = kNote,
    .summary = "Memory is not lowered for 24 hours after the container's CPU limit was removed.",
    .remedy = "Ask again, with a new recommendation, 24 hours after the removal.",
};
inline constexpr Rule kMemoryLimitDailyIncreases = {
    .id = "user.memory-limit-daily-increases",
    .severity = kWarning,
    .summary = "A memory limit rises only so many times a day.",
    .remedy =
        "Look for a memory leak, or raise memoryLeakDetection.maxMemoryIncreaseIterations.daily.",
};
inline constexpr Rule kMemoryLimitWeeklyIncreases = {
    .id = "user.memory-limit-weekly-increases",
    .severity = kWarning,
    .summary = "A memory limit rises only so many times a week.",
    .remedy =
        "Look for a memory leak, or raise memoryLeakDetection.maxMemoryIncreaseIterations.weekly.",
};
inline constexpr Rule kCpuRequestDailyIncreases = {
    .id = "user.cpu-request-daily-increases",
    .severity = kWarning,
    .summary = "A CPU request rises only so many times a day.",
    .remedy =
        "Look for runaway CPU use, or raise "
        "cpuRunawayDetection.maxCpuRequestIncreaseIterations.daily.",
};
inline constexpr Rule kCpuRequestWeeklyIncreases = {
    .id = "user.cpu-request-weekly-increases",
    .severity = kWarning,
    .summary = "A CPU request rises only so many times a week.",
    .remedy =
        "Look for runaway CPU use, or raise "
        "cpuRunawayDetection.maxCpuRequestIncreaseIterations.weekly.",
};
inline constexpr Rule kDecreaseFrequency = {
    .id = "user.decrease-frequency",
    .severity = kNote,
    .summary = "A decrease waits until the workload's last one is old enough.",
    .remedy = "Wait, or shorten timeConstraints.wasteMaxAutomationFrequency.",
};
inline constexpr Rule kIncreaseFrequency = {
    .id = "user.increase-frequency",
    .severity = kNote,
    .summary = "An increase waits until the workload's last one is old enough.",
    .remedy = "Wait, or shorten timeConstraints.fixResiliencyMaxAutomationFrequency.",
};
inline constexpr Rule kMaintenanceWindow = {
    .id = "user.maintenance-window",
    .severity = kNote,
    .summary = "A change waits for the maintenance window.",
    .remedy = "Wait, or widen timeConstraints.maintenanceWindow.",
};
inline constexpr Rule kResiliencyBelowThreshold = {
    .id = "user.resiliency-below-threshold",
    .severity = kNote,
    .summary =
        "An increase waits for the maintenance window, because the risk is too low to bypass it.",
    .remedy = "Wait, or lower timeConstraints.maintenanceWindowIgnoredMinResiliencyLevel.",
};
inline constexpr Rule kConcurrentReplicaSets = {
    .id = "user.concurrent-replica-sets",
    .severity = kNote,
    .summary = "A change waits while a rollout is under way.",
    .remedy = "Let the rollout finish, or set duringRolloutInProgress to merge.",
};

// Step 10: blocks.
inline constexpr Rule kOnDelete = {
    .id = "system.on-delete",
    .severity = kWarning,
    .summary = "Automation leaves a workload whose update strategy is OnDelete alone.",
    .remedy =
        "Set spec.updateStrategy.type to RollingUpdate, or apply the proposed patch and delete the "
        "pods.",
};
inline constexpr Rule kKubeSystem = {
    .id = "system.kube-system",
    .severity = kNote,
    .summary = "Automation that is enabled for the whole cluster leaves kube-system alone.",
    .remedy =
        "Set automationMode to Enabled in a NamespaceAutomationConfig or a "
        "WorkloadAutomationConfig.",
};
inline constexpr Rule kJobImmutable = {
    .id = "system.job-immutable",
    .severity = kWarning,
    .summary = "Automation leaves a Job alone, because its template cannot be changed.",
    .remedy = "Put the proposed values into whatever creates the Job, such as its CronJob.",
};

// Notes on the answer as a whole.
inline constexpr Rule kVpaAppliesChanges = {
    .id = "vpa.applies-changes",
    .severity = kNote,
    .summary = "A note: new pods get the VerticalPodAutoscaler's values, and running ones may.",
    .remedy =
        "Set spec.updatePolicy.updateMode to \"Off\" before you patch the template, or leave the "
        "sizing to the autoscaler.",
};
inline constexpr Rule kVpaInitialOnly = {
    .id = "vpa.initial-only",
    .severity = kNote,
    .summary = "A note: in mode Initial, the VerticalPodAutoscaler sizes only new pods.",
    .remedy =
        "Replace the pods, or set spec.updatePolicy.updateMode to Recreate or InPlaceOrRecreate.",
};
inline constexpr Rule kVpaTooFewReplicas = {
    .id = "vpa.too-few-replicas",
    .severity = kWarning,
    .summary =
        "A note: the workload has too few replicas for the VerticalPodAutoscaler to update a "
        "running pod.",
    .remedy =
        "Run more replicas, or lower spec.updatePolicy.minReplicas if the workload can bear the "
        "eviction of a pod. Or replace the pods yourself.",
};
inline constexpr Rule kVpaWithinBounds = {
    .id = "vpa.within-bounds",
    .severity = kNote,
    .summary =
        "A note: the VerticalPodAutoscaler leaves pods whose requests lie within its bounds.",
    .remedy = "None is needed. To get the target sooner, replace the pods.",
};
inline constexpr Rule kVpaEvictionRequirements = {
    .id = "vpa.eviction-requirements",
    .severity = kWarning,
    .summary =
        "A note: no pod meets the VerticalPodAutoscaler's eviction requirements, so it updates "
        "none.",
    .remedy = "Loosen spec.updatePolicy.evictionRequirements, or replace the pods yourself.",
};
inline constexpr Rule kVpaTargetCapped = {
    .id = "vpa.target-capped",
    .severity = kWarning,
    .summary =
        "A note: the VerticalPodAutoscaler's target is capped below what it would recommend.",
    .remedy =
        "Look for the cap in spec.resourcePolicy.containerPolicies, which may have changed since, "
        "and in the recommender's --container-recommendation-max-allowed flags.",
};
inline constexpr Rule kVpaNamedPolicy = {
    .id = "vpa.named-policy",
    .severity = kNote,
    .summary =
        "A note: a container's own VerticalPodAutoscaler policy inherits nothing from the "
        "wildcard's.",
    .remedy =
        "Repeat the keys that should hold for it in its own entry of "
        "spec.resourcePolicy.containerPolicies.",
};
inline constexpr Rule kVpaConfigUnsupported = {
    .id = "vpa.config-unsupported",
    .severity = kWarning,
    .summary = "A note: the VerticalPodAutoscaler reports that its configuration is not supported.",
    .remedy =
        "Correct what the condition names. spec.targetRef must name the pods' topmost controller "
        "that is well known or has a scale subresource.",
};
inline constexpr Rule kVpaNoPodsMatched = {
    .id = "vpa.no-pods-matched",
    .severity = kWarning,
    .summary = "A note: the VerticalPodAutoscaler reports that it finds no pods.",
    .remedy =
        "Check spec.targetRef, that the workload has pods, and that no other VerticalPodAutoscaler "
        "takes them.",
};
inline constexpr Rule kVpaLowConfidence = {
    .id = "vpa.low-confidence",
    .severity = kWarning,
    .summary = "A note: the VerticalPodAutoscaler reports low confidence in its recommendation.",
    .remedy = "Let the recommender see more of the workload's usage before you apply its values.",
};
inline constexpr Rule kVpaNoRecommendation = {
    .id = "vpa.no-recommendation",
    .severity = kWarning,
    .summary = "A note: the VerticalPodAutoscaler reports that it has no recommendation.",
    .remedy =
        "Mend what its other conditions report. If they report nothing, check the recommender's "
        "log and that pod metrics are served.",
};
inline constexpr Rule kInPlaceRestart = {
    .id = "user.in-place-restart",
    .severity = kNote,
    .summary =
        "A note: automationStrategy is inPlace, but a patch of the template restarts the pods.",
    .remedy =
        "Apply the patch when a restart is acceptable. Until then, podPatches has what each pod's "
        "resize subresource takes.",
};
inline constexpr Rule kInPlaceRefused = {
    .id = "system.in-place-refused",
    .severity = kWarning,
    .summary = "A note: a running pod cannot be resized in place, so it gets no patch.",
    .remedy =
        "Apply the template's patch when those pods may be replaced. Where memory would fall too "
        "far, first make the recommendation again from recent usage.",
};
inline constexpr Rule kInPlaceRestarts = {
    .id = "system.in-place-restarts",
    .severity = kNote,
    .summary = "A note: a pod's in-place resize restarts a container, as its resizePolicy asks.",
    .remedy = "Resize those pods one at a time, when a restart is acceptable.",
};
inline constexpr Rule kResizePending = {
    .id = "system.resize-pending",
    .severity = kWarning,
    .summary =
        "A note: a pod's earlier resize has not been granted, so it runs with other values than "
        "its spec has.",
    .remedy =
        "The kubelet retries a Deferred resize when the node has room. An Infeasible one cannot "
        "fit that node: ask for less, or replace the pod.",
};
inline constexpr Rule kPodsDiffer = {
    .id = "system.pods-differ",
    .severity = kNote,
    .summary =
        "A note: a running pod has other values than the template, and loses them when it is "
        "replaced.",
    .remedy =
        "Check why the pod was resized, and put any value that it still needs into the "
        "recommendation or the template.",
};
inline constexpr Rule kQosClassChanges = {
    .id = "system.qos-class-changes",
    .severity = kNote,
    .summary = "A note: the patch changes the pods' quality-of-service class.",
    .remedy =
        "Check that the class is wanted. Guaranteed needs equal requests and limits for CPU and "
        "memory in every container.",
};
inline constexpr Rule kRolloutPaused = {
    .id = "system.rollout-paused",
    .severity = kNote,
    .summary = "A note: the workload is paused, so the patch reaches no pod until it is resumed.",
    .remedy = "Resume the workload when the pods may be replaced, by setting spec.paused to false.",
};
inline constexpr Rule kPartition = {
    .id = "system.partition",
    .severity = kNote,
    .summary = "A note: the StatefulSet's partition keeps some of its pods on the old template.",
    .remedy = "Lower spec.updateStrategy.rollingUpdate.partition to 0 to resize every pod.",
};

inline constexpr std::array kAll = {&kAutomationDisabled,
                                    &kLabelSelector,
                                    &kStopAllAutomation,
                                    &kSidecar,
                                    &kVpaModeOff,
                                    &kPodLevelResources,
                                    &kVpaMinAllowed,
                                    &kVpaMaxAllowed,
                                    &kCpuRequestMinimum,
                                    &kCpuRequestMaximum,
                                    &kMemoryRequestMinimum,
                                    &kMemoryRequestMaximum,
                                    &kMemoryLimitMinimum,
                                    &kMemoryLimitMaximum,
                                    &kCpuRequestIncreaseDisabled,
                                    &kCpuRequestDecreaseDisabled,
                                    &kMemoryRequestIncreaseDisabled,
                                    &kMemoryRequestDecreaseDisabled,
                                    &kMemoryLimitIncreaseDisabled,
                                    &kMemoryLimitDecreaseDisabled,
                                    &kKeepCpuLimit,
                                    &kCpuLimitRemovalHoldsCpu,
                                    &kCpuLimitRemovalHoldsMemory,
                                    &kKeepCpuLimitThrottling,
                                    &kDaemonSetDecreaseOnly,
                                    &kJvmHeap,
                                    &kMemoryInUse,
                                    &kRecentOomKill,
                                    &kWasteBelowThreshold,
                                    &kInsignificantChange,
                                    &kLimitWithoutRequest,
                                    &kRequestAboveLimit,
                                    &kLimitRange,
                                    &kResourceQuota,
                                    &kNodeCapacity,
                                    &kNodesUnknown,
                                    &kHpaUsageUnknown,
                                    &kHpaSidecar,
                                    &kHpaUtilization,
                                    &kQuotaNoRoomToSurge,
                                    &kRecentCpuLimitRemovalHoldsCpu,
                                    &kRecentCpuLimitRemovalHoldsMemory,
                                    &kMemoryLimitDailyIncreases,
                                    &kMemoryLimitWeeklyIncreases,
                                    &kCpuRequestDailyIncreases,
                                    &kCpuRequestWeeklyIncreases,
                                    &kDecreaseFrequency,
                                    &kIncreaseFrequency,
                                    &kMaintenanceWindow,
                                    &kResiliencyBelowThreshold,
                                    &kConcurrentReplicaSets,
                                    &kOnDelete,
                                    &kKubeSystem,
                                    &kJobImmutable,
                                    &kVpaAppliesChanges,
                                    &kVpaInitialOnly,
                                    &kVpaTooFewReplicas,
                                    &kVpaWithinBounds,
                                    &kVpaEvictionRequirements,
                                    &kVpaTargetCapped,
                                    &kVpaNamedPolicy,
                                    &kVpaConfigUnsupported,
                                    &kVpaNoPodsMatched,
                                    &kVpaLowConfidence,
                                    &kVpaNoRecommendation,
                                    &kInPlaceRestart,
                                    &kInPlaceRefused,
                                    &kInPlaceRestarts,
                                    &kResizePending,
                                    &kPodsDiffer,
                                    &kQosClassChanges,
                                    &kRolloutPaused,
                                    &kPartition};

}  // namespace kverdict::rules::restrictions
