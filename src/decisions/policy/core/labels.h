// The labels that controllers put on Machines.
#pragma once

#include "absl/strings/string_view.h"
#include "decisions/policy/core/facts.h"

namespace kverdict::policy {

inline constexpr absl::string_view kClusterLabel = "cluster.x-k8s.io/cluster-name";
inline constexpr absl::string_view kOwnedLabel = "topology.cluster.x-k8s.io/owned";
inline constexpr absl::string_view kMachineSetLabel = "machine.openshift.io/cluster-api-machineset";

// Each adds what the controller of such a pool does. `name` may be kUnknownValue.
void LabelAsDeployment(absl::string_view name, Pool& pool);
void LabelAsMachineSet(absl::string_view name, Pool& pool);
void LabelAsMachinePool(absl::string_view name, Pool& pool);
void LabelAsControlPlane(absl::string_view name, Pool& pool);
void LabelAsOpenShift(Pool& pool);

// The control plane of a scope whose manifests show none.
Pool AssumedControlPlane(const Scope& scope);

}  // namespace kverdict::policy
