#pragma once

#include <array>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "kverdict/v1/remediation.pb.h"

namespace kverdict::remediation {

// How a dialect's Machine controller goes about its work, as far as explanations depend on it.
struct MachineBehaviours {
  absl::string_view zone_label = {};   // Empty: the zone is the Machine's failure domain.
  absl::string_view link_remedy = {};  // For a Machine that was not linked to its Node.
  bool starts_pending = false;
  // Bootstrap and infrastructure have objects of their own. Otherwise the Machine's status has what
  // the provider reports.
  bool has_provider_objects = false;
  bool approves_certificates = false;
  bool mirrors_node_conditions = false;

  // The annotation that skips a drain. Empty: it is Cluster API's, which has one for each step.
  absl::string_view drain_exclusion = {};
  bool has_deletion_timeouts = false;
  bool has_drain_rules = false;
  bool waits_for_volumes = false;
  bool drains_one_control_plane_node = false;
  // A drain leaves a DaemonSet's Pods alone only if their owner is of apps/v1.
  bool checks_daemon_set_version = false;
};

// How a dialect's API server takes a health check.
struct AdmissionBehaviours {
  // It takes a number in quotes as a limit.
  bool takes_quoted_numbers = false;
  // A template reference without keys is no reference, rather than an error.
  bool ignores_empty_template = false;
  bool limits_timers = false;
  bool needs_a_node_check = false;
  bool refuses_over_100_percent = false;
};

// The ways in which families of controllers differ. A dialect gets nothing that it
// does not ask for: in particular, no action.
struct Dialect {
  v1::RemediationDialect id;
  absl::string_view name;
  absl::string_view group;                           // Of its Machines and health checks.
  absl::Span<const absl::string_view> api_versions;  // Those that are read, the newest first.
  absl::string_view owners;                          // What replaces a machine, in words.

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

  // A control plane's owner replaces its machines one at a time, whatever the gate allows.
  bool guards_control_plane = false;
  // An installer makes MachineSets that are seldom among the manifests.
  bool has_installed_pools = false;
  // A control plane's Machines are labelled with their role, rather than by their owner.
  bool labels_roles = false;

  AdmissionBehaviours admission = {};
  MachineBehaviours machines = {};
};

inline constexpr std::array<absl::string_view, 2> kClusterApiVersions = {
    "cluster.x-k8s.io/v1beta2", "cluster.x-k8s.io/v1beta1"};
inline constexpr Dialect kClusterApi = {
    .id = v1::REMEDIATION_DIALECT_CLUSTER_API,
    .name = "Cluster API",
    .group = "cluster.x-k8s.io",
    .api_versions = kClusterApiVersions,
    .owners = "MachineSet or control plane",
    .repair = v1::REMEDIATION_ACTION_MARK_FOR_OWNER,
    .has_clusters = true,
    .has_machine_annotations = true,
    .has_range = true,
    .has_machine_checks = true,
    .guards_control_plane = true,
    .admission = {.ignores_empty_template = true, .limits_timers = true},
    .machines = {.link_remedy =
                     "Check that Cluster API's controller runs, and reaches the workload cluster.",
                 .starts_pending = true,
                 .has_provider_objects = true,
                 .mirrors_node_conditions = true,
                 .has_deletion_timeouts = true,
                 .has_drain_rules = true,
                 .waits_for_volumes = true},
};

inline constexpr std::array<absl::string_view, 1> kOpenShiftVersions = {
    "machine.openshift.io/v1beta1"};
inline constexpr Dialect kOpenShift = {
    .id = v1::REMEDIATION_DIALECT_OPENSHIFT,
    .name = "OpenShift",
    .group = "machine.openshift.io",
    .api_versions = kOpenShiftVersions,
    .owners = "controller",
    .repair = v1::REMEDIATION_ACTION_DELETE_MACHINE,
    .repairs_by_annotation = true,
    .starts_at_last_update = true,
    .negative_limit_is_zero = true,
    .reports_pending_as_unhealthy = true,
    .longest_requeue = absl::Hours(1),
    .has_installed_pools = true,
    .labels_roles = true,
    .admission = {.takes_quoted_numbers = true,
                  .needs_a_node_check = true,
                  .refuses_over_100_percent = true},
    .machines =
        {.zone_label = "machine.openshift.io/zone",
         .link_remedy =
             "Read the log of the container nodelink-controller in machine-api-controllers.",
         .approves_certificates = true,
         .drain_exclusion = "machine.openshift.io/exclude-node-draining",
         .drains_one_control_plane_node = true,
         .checks_daemon_set_version = true},
};

// In the order of their ids.
inline constexpr std::array kDialects = {&kClusterApi, &kOpenShift};
static_assert(kDialects.size() == v1::RemediationDialect_MAX, "each dialect needs a row");

// `id` must be a defined value. Unspecified, which only a request without machines may be, is
// Cluster API.
inline const Dialect& DialectOf(v1::RemediationDialect id) {
  return id == v1::REMEDIATION_DIALECT_UNSPECIFIED ? kClusterApi : *kDialects.at(id - 1);
}

// Takes an apiVersion too. A group of no dialect, such as a control plane's, is a provider's of
// Cluster API.
constexpr const Dialect& DialectOfGroup(absl::string_view group) {
  for (const Dialect* dialect : kDialects) {
    if (dialect->group == group.substr(0, group.find('/'))) return *dialect;
  }
  return kClusterApi;
}

}  // namespace kverdict::remediation
