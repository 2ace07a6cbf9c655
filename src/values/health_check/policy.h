#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/remediation.pb.h"
#include "values/health_check/checks.h"
#include "values/health_check/dialect.h"
#include "values/int_or_percent.h"

namespace kverdict::remediation {

// Both ends are inside it.
struct Range {
  int32_t lower = 0;
  int32_t upper = 0;
};

// When the gate is open.
struct Bounds {
  const Dialect* dialect = nullptr;
  IntOrPercent max_unhealthy;
  std::optional<Range> range;

  // How many of `total` machines may be other than healthy.
  int32_t Limit(int32_t total) const;
};

// A health check's settings, parsed and with their defaults filled in.
struct Policy : Bounds {
  absl::string_view bound_as_written;  // The range if there is one, else max_unhealthy.
  absl::Duration startup_timeout;      // Zero turns the startup timer off.
  Checks node_checks;
  Checks machine_checks;
  v1::RemediationStrategy strategy = v1::REMEDIATION_STRATEGY_BUILT_IN;
};

// Where the caller wrote each setting, for errors.
struct PolicyPaths {
  absl::string_view max_unhealthy = "policy.max_unhealthy";
  absl::string_view unhealthy_range = "policy.unhealthy_range";
  absl::string_view node_startup_timeout = "policy.node_startup_timeout";
  absl::string_view node_checks = "policy.node_checks";
  absl::string_view machine_checks = "policy.machine_checks";
  absl::string_view check_timeout = "timeout";  // Within a check.
};

// The result points into `policy`.
absl::StatusOr<Policy> ParsePolicy(const v1::RemediationPolicy& policy,
                                   v1::RemediationDialect dialect, const PolicyPaths& paths = {});

}  // namespace kverdict::remediation
