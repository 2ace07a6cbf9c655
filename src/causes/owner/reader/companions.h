#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "causes/owner/facts.h"
#include "causes/owner/reader/observe.h"
#include "objects/index.h"
#include "objects/object.h"

// The facts of the objects around a Machine. Each function reads its object whole, so call it once.
namespace kverdict::causes::owner {

inline constexpr absl::string_view kClusterFields = R"(
  metadata{annotations{topology.internal.cluster.x-k8s.io/upgrade-step}},
  spec{paused, controlPlaneEndpoint{host, port}, topology{version},
       controlPlaneRef{apiVersion, apiGroup, kind, name}},
  status{infrastructureReady, initialization{infrastructureProvisioned}})";

// Of an owner, a control plane or a bootstrap template of any kind.
inline constexpr absl::string_view kAnyKindFields = R"(
  metadata{annotations{cluster.x-k8s.io/paused, machineset.cluster.x-k8s.io/skip-preflight-checks}},
  spec{version},
  status{version, versions{version}})";

inline constexpr absl::string_view kKubeadmControlPlaneFields = R"(
  metadata{annotations{controlplane.cluster.x-k8s.io/remediation-in-progress}},
  spec{remediation{maxRetry, retryPeriodSeconds, minHealthyPeriodSeconds},
       remediationStrategy{maxRetry, retryPeriod, minHealthyPeriod},
       kubeadmConfigSpec{clusterConfiguration{etcd{external}}}},
  status{replicas, initialized, initialization{controlPlaneInitialized}})";

inline constexpr absl::string_view kMachineSetFields = R"(
  metadata{labels{cluster.x-k8s.io/deployment-name},
           annotations{machinedeployment.clusters.x-k8s.io/revision}},
  spec{template{spec{version, bootstrap{configRef{apiVersion, apiGroup, kind, name}}}}},
  status{replicas})";

inline constexpr absl::string_view kMachineDeploymentFields = R"(
  metadata{annotations{machinedeployment.clusters.x-k8s.io/revision}},
  spec{replicas, remediation{maxInFlight}, strategy{remediation{maxInFlight}}})";

Cluster ReadCluster(const kube::Object& cluster);
Observed<Target> ReadControlPlaneRef(const kube::Object& cluster);
ControlPlaneVersions ReadControlPlaneVersions(const kube::Index& index,
                                              const kube::Object& cluster);

// All but the peers.
Owner ReadOwner(const kube::Object& owner, bool supported);

ControlPlane ReadControlPlane(const kube::Object& control_plane);

// All but the MachineDeployment and the skipped checks, which the next functions lead to.
MachineSet ReadMachineSet(const kube::Object& set);
Observed<std::optional<absl::string_view>> ReadDeploymentName(const kube::Object& set);
Observed<Target> ReadBootstrapRef(const kube::Object& set);

// Of a MachineSet or a template. Nothing if the annotation is absent or empty.
Observed<std::optional<SkippedChecks>> ReadSkippedChecks(const kube::Object& object);

Deployment ReadDeployment(const kube::Object& deployment);

}  // namespace kverdict::causes::owner
