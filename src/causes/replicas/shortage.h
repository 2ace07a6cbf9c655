#pragma once

#include <cstdint>
#include <optional>

#include "causes/scene.h"

namespace kverdict::causes::replicas {

// What Describe reads, besides the conditions.
inline constexpr absl::string_view kFields = R"(
    metadata{ownerReferences{apiVersion, kind, name, controller},
             annotations{cluster.x-k8s.io/paused}},
    spec{replicas, clusterName, paused},
    status{phase, replicas, readyReplicas, errorMessage, failureMessage})";

// What the dump has of the Machines, or the MachineSets, that an object owns.
struct Members {
  int64_t count = 0;
  bool some_up = false;
  // The one that explains a shortage best, if any is not up.
  const kube::Object* worst = nullptr;
  const v1::DeriveMachinePhaseResponse* worst_answer = nullptr;
};

// Nothing for an object that has its replicas, unless it is a MachinePool.
std::optional<v1::DeriveMachinePhaseResponse> Describe(const Scene& scene,
                                                       const kube::Object& object,
                                                       const Members& members);

}  // namespace kverdict::causes::replicas
