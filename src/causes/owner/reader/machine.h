#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "causes/owner/facts.h"
#include "causes/owner/reader/observe.h"
#include "objects/object.h"

namespace kverdict::causes::owner {

// What the functions below read, besides the conditions.
inline constexpr absl::string_view kMachineFields = R"(
  metadata{labels{cluster.x-k8s.io/control-plane},
           annotations{cluster.x-k8s.io/remediate-machine,
                       controlplane.cluster.x-k8s.io/remediation-for},
           ownerReferences{apiVersion, apiGroup, kind, name, controller}},
  spec{clusterName},
  status{nodeRef{name}})";

// Whether its own conditions mark it for its owner.
bool CarriesMark(const kube::Object& machine);

bool IsDeleting(const kube::Object& object);
bool HasControlPlaneLabel(const kube::Object& machine);
absl::string_view ClusterNameOf(const kube::Object& machine);

// Nothing if it has no controlling owner.
Observed<std::optional<Target>> ReadOwnerOf(const kube::Object& machine);

// What only a KubeadmControlPlane looks at is read only `for_control_plane`.
Peer ReadPeer(const kube::Object& machine, bool marked_by_check, bool for_control_plane);

}  // namespace kverdict::causes::owner
