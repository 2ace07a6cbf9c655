#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "objects/field.h"
#include "objects/health_check/names.h"
#include "objects/kinds.h"
#include "objects/object.h"

// The kinds and well-known keys of the two APIs that have health checks.
namespace kverdict::kube::remediation {

inline constexpr Kind kCluster = {kClusterApiGroup, "Cluster", "clusters"};

constexpr Kind HealthCheckKind(absl::string_view group) {
  return {group, "MachineHealthCheck", "machinehealthchecks"};
}
constexpr Kind MachineKind(absl::string_view group) { return {group, "Machine", "machines"}; }

inline constexpr absl::string_view kPausedAnnotation = "cluster.x-k8s.io/paused";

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
