#pragma once

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "causes/drain/facts.h"
#include "causes/drain/judge.h"
#include "causes/drain/workload.h"
#include "objects/object.h"

namespace kverdict::causes::drain {

// What one finding says.
struct Wording {
  std::string clause;  // Without a full stop.
  std::vector<const kube::Object*> related = {};
  std::string remedy = {};                 // Empty: the catalogue's.
  std::vector<std::string> commands = {};  // For the cluster in which the Node runs.
};

// For holds of one rule. Those with the same cause are told together.
Wording WordHolds(absl::Span<const Hold* const> holds, const Facts& facts, Workload& workload);

Wording WordVolumes(absl::Span<const Volume* const> volumes, const Facts& facts);

}  // namespace kverdict::causes::drain
