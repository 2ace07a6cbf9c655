#pragma once

#include <optional>
#include <vector>

#include "decisions/policy/reader/manifest.h"

namespace kverdict::kube::policy {

// Adds the pools that are objects. The draft must know its topologies.
void ReadPools(const Index& index, Draft& draft);

// The kinds of control plane that Clusters name, apart from kubeadm's.
std::vector<Kind> ForeignControlPlanes(const Index& index);

// The parts below serve a topology's pools too.

// Lays `metadata.labels` of `holder` over those that the pool's machines have.
void AddLabels(const Json& holder, core::Pool& pool);

struct AutoscalerAnnotations {
  const Json* smallest = nullptr;
  const Json* largest = nullptr;
  bool hidden = false;  // By a placeholder.

  // Lays those in `metadata.annotations` of `holder` over the ones so far.
  void Add(const Json& holder);
};

// By the annotations, else by `replicas`, else `fallback`.
std::optional<core::Size> SizeOf(const AutoscalerAnnotations& annotations, const Json& replicas,
                                 std::optional<core::Size> fallback);

// That of a MachineDeployment's spec, or of its entry in a Cluster or a class, in `owner`.
const Json& StrategyOf(const Object& owner, const Json& deployment);
std::optional<IntOrPercent> SurgeOf(const Json& strategy);

}  // namespace kverdict::kube::policy
