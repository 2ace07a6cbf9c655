#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/sources.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// One `operational` block of a configuration, in today's spellings.
struct Layer {
  v1::AutomationConfig config;
  Sources sources;  // By paths that start at `config.settings`.
  absl::Status status;
};

// Reads the block of `level`. `name` is the workload's kind or the container's name for the levels
// that have a block for each. A block that is absent sets nothing.
Layer ReadLayer(const Object& config, v1::AutomationLevel level, absl::string_view name);

}  // namespace kverdict::kube::restrictions
