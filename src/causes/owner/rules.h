#pragma once

#include <array>

#include "values/rule.h"

// What its owner does with a Machine that is marked for remediation. The first that matches
// decides.
namespace kverdict::rules::owner {

// Every owner.

inline constexpr Rule kNone = {
    .id = "owner.none",
    .severity = kError,
    .summary = "A marked Machine has no controlling owner, so nothing replaces it.",
    .remedy =
        "If a MachineSet or a control plane should own it, restore its ownerReferences. Otherwise "
        "create a replacement yourself, then delete the Machine. Its labels show where it belongs.",
};

inline constexpr Rule kPaused = {
    .id = "owner.paused",
    .severity = kError,
    .summary = "The Cluster or the owner is paused, so a marked Machine is not replaced.",
    .remedy =
        "Find out who paused it, as a move or a backup may need that. Then set the Cluster's "
        "spec.paused to false, and remove the owner's annotation cluster.x-k8s.io/paused.",
};

inline constexpr Rule kUnsupported = {
    .id = "owner.unsupported",
    .severity = kWarning,
    .summary =
        "A marked Machine's owner is neither a KubeadmControlPlane nor a MachineSet, so what it "
        "does is unknown.",
    .remedy = "Check that this kind of owner replaces marked Machines, and read what it reports.",
};

inline constexpr Rule kUnobserved = {
    .id = "owner.unobserved",
    .severity = kWarning,
    .summary =
        "The input lacks an object or a value that decides what the owner does with a marked "
        "Machine.",
    .remedy = "Add what is missing to the input, as the cluster has it.",
};

inline constexpr Rule kDeleting = {
    .id = "owner.deleting",
    .severity = kWarning,
    .summary =
        "A marked Machine's owner is being deleted, so the Machine goes with it and is not "
        "replaced.",
    .remedy = "Wait for the deletion. If it does not advance, read what the owner reports.",
};

// A KubeadmControlPlane.

inline constexpr Rule kClusterNotReady = {
    .id = "owner.cluster-not-ready",
    .severity = kWarning,
    .summary =
        "The Cluster's infrastructure or endpoint is not ready, so the control plane replaces no "
        "Machine.",
    .remedy = "Find out what the Cluster's infrastructure waits for.",
};

inline constexpr Rule kForeignMachine = {
    .id = "owner.foreign-machine",
    .severity = kError,
    .summary =
        "A control plane Machine of the Cluster has another owner, so the control plane does "
        "nothing at all.",
    .remedy =
        "If that Machine is a worker, remove the label cluster.x-k8s.io/control-plane from it and "
        "from its owner's template. Otherwise correct its ownerReferences. See which it is.",
};

inline constexpr Rule kConnectionDown = {
    .id = "owner.connection-down",
    .severity = kError,
    .summary =
        "The control plane's controller cannot reach the workload cluster, so it replaces no "
        "Machine.",
    .remedy =
        "Check the API servers, their load balancer and the Cluster's kubeconfig Secret. Start by "
        "asking the API server yourself.",
};

inline constexpr Rule kPeerDeleting = {
    .id = "owner.peer-deleting",
    .severity = kWarning,
    .summary = "Another Machine of the control plane is being deleted, so this one waits.",
    .remedy = "Wait for that deletion. If it does not advance, find out what holds it.",
};

inline constexpr Rule kBadRecord = {
    .id = "owner.bad-record",
    .severity = kError,
    .summary =
        "An annotation that records a remediation is not valid, so the control plane stops at it.",
    .remedy = "Correct the annotation or remove it. Removing it forgets the count of retries.",
};

inline constexpr Rule kInProgress = {
    .id = "owner.in-progress",
    .severity = kWarning,
    .summary =
        "The replacement of the last remediated Machine does not exist yet, so this one waits.",
    .remedy = "If no replacement appears, read why the control plane does not scale up.",
};

inline constexpr Rule kNotFirst = {
    .id = "owner.not-first",
    .severity = kWarning,
    .summary = "The control plane replaces one Machine at a time, and has another to take first.",
    .remedy =
        "Wait until that Machine is replaced. The control plane never skips to the next, so if it "
        "stays, find out what holds it.",
};

inline constexpr Rule kUpgradePending = {
    .id = "owner.upgrade-pending",
    .severity = kWarning,
    .summary =
        "The Cluster's topology has a version that has not reached the control plane, so it "
        "replaces no Machine.",
    .remedy = "Read in the Cluster's condition TopologyReconciled what holds the upgrade.",
};

inline constexpr Rule kRetryPeriod = {
    .id = "owner.retry-period",
    .severity = kWarning,
    .summary =
        "The Machine is itself a recent replacement, and the control plane's retry period has not "
        "passed.",
    .remedy = "Use the wait to find out why the replacement failed, or the next may fail too.",
};

inline constexpr Rule kMaxRetry = {
    .id = "owner.max-retry",
    .severity = kWarning,
    .summary =
        "The control plane has used up its retries, and waits until its healthy period has passed.",
    .remedy = "Find out why the replacements fail. Once that is mended, wait or raise maxRetry.",
};

inline constexpr Rule kOnlyMachine = {
    .id = "owner.only-machine",
    .severity = kError,
    .summary = "An initialized control plane never deletes its only Machine.",
    .remedy =
        "Repair the Machine in place. Do not delete it: the cluster has no other control plane. "
        "Afterwards, scale to 3 replicas.",
};

inline constexpr Rule kPeerProvisioning = {
    .id = "owner.peer-provisioning",
    .severity = kWarning,
    .summary = "Another Machine of the control plane has no Node yet, so this one waits.",
    .remedy = "Wait for that Machine to join. If it does not, find out what holds it.",
};

inline constexpr Rule kExternalEtcd = {
    .id = "owner.external-etcd",
    .severity = kWarning,
    .summary =
        "With external etcd, whether a control plane Machine is replaced depends on the release of "
        "Cluster API.",
    .remedy =
        "If the release holds the Machine, check that another API server works before you delete "
        "the Machine yourself. Look up the release in the controller's image.",
};

inline constexpr Rule kEtcdUnreadable = {
    .id = "owner.etcd-unreadable",
    .severity = kError,
    .summary = "The control plane cannot read etcd's member list, so it replaces no Machine.",
    .remedy =
        "Delete no control plane Machine until etcd answers again. Start with the state of its "
        "Pods.",
};

inline constexpr Rule kNoHealthyPeer = {
    .id = "owner.no-healthy-peer",
    .severity = kError,
    .summary =
        "No other Machine has a whole set of healthy control plane Pods, so this one is kept.",
    .remedy =
        "Do not delete this Machine yourself. Repair the control plane Pods of one of the others "
        "first, starting from their state.",
};

inline constexpr Rule kQuorum = {
    .id = "owner.quorum",
    .severity = kError,
    .summary = "Without this Machine etcd would lack a healthy majority, so it is kept.",
    .remedy =
        "Do not delete this Machine yourself, or etcd could lose its quorum. Repair the other "
        "members first, starting from their state.",
};

inline constexpr Rule kEtcdUnconfirmed = {
    .id = "owner.etcd-unconfirmed",
    .severity = kWarning,
    .summary =
        "The Machines' conditions allow the replacement, but nothing confirms etcd's member list, "
        "which decides.",
    .remedy =
        "If the Machine stays, look in etcd's member list for a learner or a member without a "
        "Machine.",
};

// A MachineSet.

inline constexpr Rule kOldRevision = {
    .id = "owner.old-revision",
    .severity = kWarning,
    .summary =
        "The MachineSet is not its MachineDeployment's current revision, so only the rollout "
        "removes the Machine.",
    .remedy =
        "See that the rollout advances: the MachineDeployment must not be paused, and its newest "
        "Machines must become available.",
};

inline constexpr Rule kMaxInFlight = {
    .id = "owner.max-in-flight",
    .severity = kWarning,
    .summary =
        "Other Machines take every place that the MachineDeployment's maxInFlight allows, so this "
        "one waits.",
    .remedy =
        "Wait for those Machines to go, or raise maxInFlight. If they stay, find out what holds "
        "them.",
};

inline constexpr Rule kPreflight = {
    .id = "owner.preflight",
    .severity = kWarning,
    .summary = "One of the MachineSet's preflight checks fails, so it replaces no Machine.",
    .remedy = "Let the control plane settle, and bring the workers' version in line with it.",
};

// Either of them, when nothing above holds the Machine.

inline constexpr Rule kReplace = {
    .id = "owner.replace",
    .severity = kNote,
    .summary = "Nothing in the input stops the owner from deleting and replacing a marked Machine.",
    .remedy = "If the Machine stays, check that the owner's controller runs, and read its log.",
};

inline constexpr std::array kAll = {&kNone,
                                    &kPaused,
                                    &kUnsupported,
                                    &kUnobserved,
                                    &kDeleting,
                                    &kClusterNotReady,
                                    &kForeignMachine,
                                    &kConnectionDown,
                                    &kPeerDeleting,
                                    &kBadRecord,
                                    &kInProgress,
                                    &kNotFirst,
                                    &kUpgradePending,
                                    &kRetryPeriod,
                                    &kMaxRetry,
                                    &kOnlyMachine,
                                    &kPeerProvisioning,
                                    &kExternalEtcd,
                                    &kEtcdUnreadable,
                                    &kNoHealthyPeer,
                                    &kQuorum,
                                    &kEtcdUnconfirmed,
                                    &kOldRevision,
                                    &kMaxInFlight,
                                    &kPreflight,
                                    &kReplace};

}  // namespace kverdict::rules::owner
