#pragma once

#include "causes/scene.h"

namespace kverdict::causes::gardener {

inline constexpr kube::KindUse kMachines = {{"machine.sapcloud.io", "Machine", "machines"}, R"(
    metadata{labels{name, node},
             annotations{node.machine.sapcloud.io/effective-creation-timeout}},
    spec{providerID, creationTimeout, healthTimeout, drainTimeout, inPlaceUpdateTimeout,
         disableHealthTimeout,
         nodeTemplate{metadata{labels{node.kubernetes.io/instance-type, topology.kubernetes.io/*}}}},
    status{node, currentStatus{phase, lastUpdateTime, preserveExpiryTime},
           lastOperation{type, state, errorCode, description, lastUpdateTime}})"};

// Such a Machine is in no trouble, and waits for no other.
bool IsRunning(const kube::Object& machine);

// Whether the Machine takes up the one replacement that its MachineDeployment makes at a time.
bool IsInTransit(const kube::Object& machine);

// `in_transit` is such a Machine of the same MachineDeployment, or null.
v1::DeriveMachinePhaseResponse Describe(const kube::Object& machine, const kube::Object* in_transit,
                                        absl::Time now);

}  // namespace kverdict::causes::gardener
