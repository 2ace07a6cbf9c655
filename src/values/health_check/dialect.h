#pragma once

#include <array>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/remediation.pb.h"

namespace kverdict::remediation {

// The ways in which families of health check controllers differ. A dialect gets nothing that it
// does not ask for: in particular, no action.
struct Dialect {
  v1::RemediationDialect id;
  absl::string_view name;
  absl::string_view owners;  // What replaces a machine, in words.

  // What the built-in strategy does about an unhealthy machine.
  v1::RemediationAction repair = v1::REMEDIATION_ACTION_NONE;
  // Machines belong to a Cluster, whose Nodes are elsewhere and are checked only once it is ready.
  bool has_clusters = false;
  // Annotations exempt a machine, or ask for its remediation.
  bool has_machine_annotations = false;
  bool has_range = false;
  bool has_machine_checks = false;
  bool repairs_by_annotation = false;
  // The startup timer starts at `last_update_time`, rather than at the machine's creation.
  bool starts_at_last_update = false;
  bool negative_limit_is_zero = false;
  // The closed gate's message and event take pending machines for unhealthy ones.
  bool reports_pending_as_unhealthy = false;
  absl::Duration longest_requeue = absl::InfiniteDuration();
};

inline constexpr Dialect kClusterApi = {
    .id = v1::REMEDIATION_DIALECT_CLUSTER_API,
    .name = "Cluster API",
    .owners = "MachineSet or control plane",
    .repair = v1::REMEDIATION_ACTION_MARK_FOR_OWNER,
    .has_clusters = true,
    .has_machine_annotations = true,
    .has_range = true,
    .has_machine_checks = true,
};

inline constexpr Dialect kOpenShift = {
    .id = v1::REMEDIATION_DIALECT_OPENSHIFT,
    .name = "OpenShift",
    .owners = "controller",
    .repair = v1::REMEDIATION_ACTION_DELETE_MACHINE,
    .repairs_by_annotation = true,
    .starts_at_last_update = true,
    .negative_limit_is_zero = true,
    .reports_pending_as_unhealthy = true,
    .longest_requeue = absl::Hours(1),
};

// `id` must be a defined value. Unspecified, which only a request without machines may be, is
// Cluster API.
inline const Dialect& DialectOf(v1::RemediationDialect id) {
  static constexpr std::array kById = {&kClusterApi, &kClusterApi, &kOpenShift};
  static_assert(kById.size() == v1::RemediationDialect_ARRAYSIZE, "each dialect needs a row");
  return *kById.at(id);
}

}  // namespace kverdict::remediation
