#pragma once

#include <string>
#include <vector>

#include "decisions/remediation/reader/health_check.h"
#include "decisions/remediation/reader/nodes.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/index.h"

namespace kverdict::kube::remediation {

// Withholds the actions of `answer` if something in doubt could change them. `machines` are the
// targets that were judged.
void WeighDoubts(const Index& index, const ClusterNodes& nodes, const HealthCheck& check,
                 Objects machines, v1::EvaluateRemediationResponse& answer);

// The paths of a health check's keys under `checks` and `triggerIf` that no known release has.
std::vector<std::string> UnknownFields(const Object& object);

}  // namespace kverdict::kube::remediation
