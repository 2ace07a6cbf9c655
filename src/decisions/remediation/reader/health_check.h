#pragma once

#include "absl/status/statusor.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "objects/health_check/settings.h"
#include "objects/object.h"

namespace kverdict::kube::remediation {

// Errors name the field by its path on the object.
absl::StatusOr<HealthCheck> ReadHealthCheck(const Object& object);

}  // namespace kverdict::kube::remediation
