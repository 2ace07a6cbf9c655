#pragma once

#include "absl/status/status.h"
#include "decisions/remediation/reader/scope.h"
#include "kverdict/v1/service.pb.h"
#include "objects/object.h"
#include "objects/reader.h"

namespace kverdict::kube::remediation {

// Decides one MachineHealthCheck of `scope`, and adds the findings that only a dump can give.
absl::Status DecideHealthCheck(const Dump& dump, Scope& scope, const Object& object,
                               v1::DecisionResult& result);

}  // namespace kverdict::kube::remediation
