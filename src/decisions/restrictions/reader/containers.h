#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/draft.h"
#include "objects/field.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// Adds the containers of the pod template of `workload`, in their order.
void ReadTemplate(const Object& workload, const Field& pod_template, Draft& draft);

// After ReadTemplate, adds what only a running Pod shows: its overhead and its injected containers.
// Returns the Pod's priority class.
absl::StatusOr<absl::string_view> ReadSamplePod(const Object& pod, Draft& draft);

}  // namespace kverdict::kube::restrictions
