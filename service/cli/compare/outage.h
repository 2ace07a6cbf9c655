// What the objects would show once some Nodes have stopped answering.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "kverdict/objects.h"
#include "report/comparison/model.h"

namespace kverdict::cli {

struct Outage {
  std::vector<std::string> zones;
  std::vector<std::string> nodes;
};

// Edits those Nodes, their Machines and Pods, and the Pods' budgets in each set, as their
// controllers would at `time`, and tells `comparison` what it supposed. A zone or a Node that no
// set has is an error that lists those that exist.
absl::Status SupposeOutage(const Outage& outage, absl::Time time, absl::Span<ObjectSet* const> sets,
                           report::Comparison& comparison);

}  // namespace kverdict::cli
