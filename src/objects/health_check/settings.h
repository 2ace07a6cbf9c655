// Reads a health check's settings, and refuses what its API server or controller would.
#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/field.h"
#include "objects/health_check/layout.h"
#include "objects/health_check/names.h"
#include "objects/object.h"
#include "objects/selector.h"

namespace kverdict::kube::remediation {

// How a dialect's API server takes a health check.
struct Admission {
  const core::Dialect& rules;
  absl::string_view group;
  // It takes a number in quotes as a limit.
  bool takes_quoted_numbers = false;
  // A template reference without keys is no reference, rather than an error.
  bool ignores_empty_template = false;
};

inline constexpr Admission kClusterApiAdmission = {
    .rules = core::kClusterApi, .group = kClusterApiGroup, .ignores_empty_template = true};
inline constexpr Admission kOpenShiftAdmission = {
    .rules = core::kOpenShift, .group = kOpenShiftGroup, .takes_quoted_numbers = true};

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

void RequireClusterApiVersion(Reading& reading);
void RequireOpenShiftVersion(Reading& reading);

// What all dialects have. The functions below add to it.
void ReadCommonSettings(Reading& reading, const Admission& admission, const Layout& layout,
                        HealthCheck& check);

void ReadClusterName(const Field& spec, HealthCheck& check);
// What Cluster API's admission refuses although it has a meaning.
void AdmitTimers(const Field& root, const Layout& layout);
// OpenShift's.
void ReadStrategyAnnotation(const Field& root, HealthCheck& check);

}  // namespace kverdict::kube::remediation
