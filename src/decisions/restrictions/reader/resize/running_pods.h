#pragma once

#include "decisions/restrictions/core/pods/running_pod.h"
#include "objects/field.h"

namespace kverdict::kube::restrictions {

using ::kverdict::restrictions::RunningPod;

// What a live Pod wants and what is in force. Faults are left in the reading's status.
RunningPod ReadRunningPod(Reading& pod);

}  // namespace kverdict::kube::restrictions
