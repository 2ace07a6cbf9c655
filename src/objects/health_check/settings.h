// Reads a health check's settings, and refuses what its API server or controller would.
#pragma once

#include <array>

#include "absl/strings/string_view.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/field.h"
#include "objects/health_check/layout.h"
#include "objects/health_check/names.h"
#include "objects/object.h"
#include "objects/selector.h"

namespace kverdict::kube::remediation {

// These fail the Reading unless the object is in a version that is known.
void RequireClusterApiVersion(Reading& reading);
void RequireOpenShiftVersion(Reading& reading);

// How a dialect's API server takes a health check.
struct Admission {
  const core::Dialect& rules;
  void (*require_version)(Reading& reading);
  // It takes a number in quotes as a limit.
  bool takes_quoted_numbers = false;
  // A template reference without keys is no reference, rather than an error.
  bool ignores_empty_template = false;
  bool limits_timers = false;  // As `AdmitTimers` does.
  bool needs_a_node_check = false;
  bool refuses_over_100_percent = false;
};

inline constexpr Admission kClusterApiAdmission = {.rules = core::kClusterApi,
                                                   .require_version = RequireClusterApiVersion,
                                                   .ignores_empty_template = true,
                                                   .limits_timers = true};
inline constexpr Admission kOpenShiftAdmission = {.rules = core::kOpenShift,
                                                  .require_version = RequireOpenShiftVersion,
                                                  .takes_quoted_numbers = true,
                                                  .needs_a_node_check = true,
                                                  .refuses_over_100_percent = true};

inline const Admission& AdmissionOf(const core::Dialect& dialect) {
  static constexpr std::array kAll = {&kClusterApiAdmission, &kOpenShiftAdmission};
  static_assert(kAll.size() == core::kDialects.size(), "each dialect needs a row");
  return *kAll.at(dialect.id - 1);
}

// What a valid MachineHealthCheck asks for.
struct HealthCheck {
  HealthCheck() = default;
  HealthCheck(HealthCheck&&) noexcept = default;
  HealthCheck& operator=(HealthCheck&&) noexcept = default;

  const Object* object = nullptr;
  // The part of the typed request that the health check alone gives. `paused` is its annotation.
  v1::EvaluateRemediationRequest request;
  // It points into the request, whose parts stay in place when it moves. A copy would dangle.
  core::Policy policy;
  absl::string_view cluster_name;  // Empty for OpenShift.
  Selector selector;               // With the cluster's label, for Cluster API.
  Kind external_request_kind;      // Nameless without a remediation template.

  const core::Dialect& dialect() const { return *policy.dialect; }
};

// Each of these fails the Reading at the first bad field.

// What all dialects have. The functions below add to it.
void ReadCommonSettings(Reading& reading, const Admission& admission, const Layout& layout,
                        HealthCheck& check);

void ReadClusterName(const Field& spec, HealthCheck& check);
// What Cluster API's admission refuses although it has a meaning.
void AdmitTimers(const Field& root, const Layout& layout);
// OpenShift's.
void ReadStrategyAnnotation(const Field& root, HealthCheck& check);

}  // namespace kverdict::kube::remediation
