#pragma once

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "kverdict/objects.h"
#include "live/lister.h"

namespace kverdict::cli {

// The Nodes of one cluster that are being drained, or are about to be.
struct Drains {
  std::set<std::string> nodes;
  bool volumes = false;  // One of them waits for its volumes.
};

// Whether a drain reads the kind in its Node's cluster, so that no other cluster's may pass for it.
bool IsBesideNodes(const kube::Kind& kind);

// Lists what could hold the drains. Of Pods that is those on the Nodes, and those under their
// budgets.
absl::StatusOr<ObjectSet> ListDrainObjects(const Drains& drains, Lister& lister);

}  // namespace kverdict::cli
