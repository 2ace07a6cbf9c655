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

// Fails the Reading unless the object is in a version that is read.
void RequireVersion(Reading& reading, const core::Dialect& dialect);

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
void ReadCommonSettings(Reading& reading, const core::Dialect& dialect, const Layout& layout,
                        HealthCheck& check);

void ReadClusterName(const Field& spec, HealthCheck& check);
// What Cluster API's admission refuses although it has a meaning.
void AdmitTimers(const Field& root, const Layout& layout);
// OpenShift's.
void ReadStrategyAnnotation(const Field& root, HealthCheck& check);

}  // namespace kverdict::kube::remediation
