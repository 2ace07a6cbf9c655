#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/mcm.pb.h"
#include "objects/index.h"
#include "objects/reader.h"

namespace kverdict::kube::mcm {

inline constexpr KindUse kMachineDeployments = {
    {"machine.sapcloud.io", "MachineDeployment", "machinedeployments"}, "status{replicas}"};
inline constexpr KindUse kMachines = {{"machine.sapcloud.io", "Machine", "machines"}, ""};
inline constexpr KindUse kDeployments = {{"apps", "Deployment", "deployments"}, R"(
    metadata{annotations{dependency-watchdog.gardener.cloud/meltdown-protection-active}},
    spec{replicas})"};

inline constexpr absl::string_view kManagerName = "machine-controller-manager";

// The part of a request that comes from the objects in a Shoot's control-plane namespace.
absl::StatusOr<v1::ComputeMcmReplicasRequest> ReadControlPlane(const Index& index,
                                                               absl::string_view namespace_name);

}  // namespace kverdict::kube::mcm
