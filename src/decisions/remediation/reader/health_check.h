#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/object.h"
#include "objects/selector.h"

namespace kverdict::kube::remediation {

// What a valid MachineHealthCheck asks for.
struct HealthCheck {
  HealthCheck() = default;
  HealthCheck(HealthCheck&&) = default;
  HealthCheck& operator=(HealthCheck&&) = default;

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

// Errors name the field by its path on the object.
absl::StatusOr<HealthCheck> ReadHealthCheck(const Object& object);

}  // namespace kverdict::kube::remediation
