#pragma once

#include <array>
#include <optional>

#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "objects/field.h"
#include "values/health_check/policy.h"
#include "values/time.h"

namespace kverdict::kube::remediation {

namespace core = ::kverdict::remediation;

// Where a version keeps its settings.
struct Layout {
  core::PolicyPaths policy;
  absl::string_view template_reference;
  bool timeouts_in_seconds = false;  // Otherwise they are Go durations.

  std::array<absl::string_view, 6> Settings() const {
    return {policy.max_unhealthy, policy.unhealthy_range, policy.node_startup_timeout,
            policy.node_checks,   policy.machine_checks,  template_reference};
  }
};

inline constexpr Layout kV1beta2 = {
    .policy = {.max_unhealthy = "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo",
               .unhealthy_range = "spec.remediation.triggerIf.unhealthyInRange",
               .node_startup_timeout = "spec.checks.nodeStartupTimeoutSeconds",
               .node_checks = "spec.checks.unhealthyNodeConditions",
               .machine_checks = "spec.checks.unhealthyMachineConditions",
               .check_timeout = "timeoutSeconds"},
    .template_reference = "spec.remediation.templateRef",
    .timeouts_in_seconds = true,
};

// OpenShift's too.
inline constexpr Layout kV1beta1 = {
    .policy = {.max_unhealthy = "spec.maxUnhealthy",
               .unhealthy_range = "spec.unhealthyRange",
               .node_startup_timeout = "spec.nodeStartupTimeout",
               .node_checks = "spec.unhealthyConditions",
               .machine_checks = "spec.unhealthyMachineConditions",
               .check_timeout = "timeout"},
    .template_reference = "spec.remediationTemplate",
};

// The field at a path with dots.
inline Field At(Field field, absl::string_view path) {
  for (const absl::string_view key : absl::StrSplit(path, '.')) field = field[key];
  return field;
}

inline std::optional<absl::Duration> ReadTimeout(const Field& field, const Layout& layout) {
  if (!field.present()) return std::nullopt;
  if (!layout.timeouts_in_seconds) return field.Check(ParseGoDuration(field.String()));
  return absl::Seconds(field.Int64().value_or(0));
}

}  // namespace kverdict::kube::remediation
