#pragma once

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "objects/field.h"
#include "objects/object.h"

// The kinds, versions and well-known keys of the two APIs that have health checks.
namespace kverdict::kube::remediation {

inline constexpr absl::string_view kClusterApiGroup = "cluster.x-k8s.io";
inline constexpr absl::string_view kOpenShiftGroup = "machine.openshift.io";

inline constexpr Kind kCluster = {kClusterApiGroup, "Cluster", "clusters"};
inline constexpr Kind kNode = {"", "Node", "nodes", false};

constexpr Kind HealthCheckKind(absl::string_view group) {
  return {group, "MachineHealthCheck", "machinehealthchecks"};
}
constexpr Kind MachineKind(absl::string_view group) { return {group, "Machine", "machines"}; }

// A label on Machines, and an annotation on Nodes.
inline constexpr absl::string_view kClusterNameKey = "cluster.x-k8s.io/cluster-name";
inline constexpr absl::string_view kPausedAnnotation = "cluster.x-k8s.io/paused";

enum class Api : uint8_t { kClusterApiV1beta2, kClusterApiV1beta1, kOpenShift };

// The API of an object of either group. Any other version fails the reading.
Api ReadApi(Reading& reading);

// The first entry of this type in `status.conditions`.
inline Field ConditionOf(const Field& status, absl::string_view type) {
  return status["conditions"].ItemWith("type", type);
}

inline bool IsTrue(const Field& condition) { return condition["status"].String() == "True"; }

// Nothing unless the condition is true and says since when.
inline std::optional<absl::Time> TrueSince(const Field& condition) {
  return IsTrue(condition) ? condition["lastTransitionTime"].Time() : std::nullopt;
}

}  // namespace kverdict::kube::remediation
