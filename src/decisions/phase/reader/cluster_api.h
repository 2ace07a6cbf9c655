#pragma once

#include "absl/status/status.h"
#include "decisions/phase/reader/machine.h"
#include "objects/index.h"
#include "objects/reader.h"

namespace kverdict::kube::phase {

inline constexpr KindUse kClusterApiMachines = {{"cluster.x-k8s.io", "Machine", "machines"}, R"(
    metadata{annotations{cluster.x-k8s.io/paused,cluster.x-k8s.io/delete-machine,
                         machine.cluster.x-k8s.io/exclude-node-draining,
                         machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach,
                         in-place-updates.internal.cluster.x-k8s.io/update-in-progress,
                         runtime.cluster.x-k8s.io/pending-hooks,
                         pre-drain.delete.hook.machine.cluster.x-k8s.io*,
                         pre-terminate.delete.hook.machine.cluster.x-k8s.io*}},
    spec{clusterName,failureDomain,bootstrap{configRef{name},dataSecretName}},
    status{failureDomain,conditions{type,status,reason},deletion{waitForPreTerminateHookStartTime},
           initialization{bootstrapDataSecretCreated,infrastructureProvisioned},
           deprecated{v1beta1{failureReason,failureMessage,conditions{type,status}}},
           bootstrapReady,infrastructureReady,failureReason,failureMessage,
           v1beta2{conditions{type,status,reason}}})"};
inline constexpr KindUse kClusters = {{"cluster.x-k8s.io", "Cluster", "clusters"}, "spec{paused}"};

// Fills in all of `request` but `now`.
absl::Status ReadClusterApiMachine(const Object& machine, const Index& index, Request& request);

}  // namespace kverdict::kube::phase
