#pragma once

#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "causes/owner/facts.h"
#include "causes/owner/verdict.h"

namespace kverdict::causes::owner {

// The order in which a MachineSet's Machines take its places. It points into the Owner.
struct Queue {
  Gap gap;                    // Of who is in it.
  Gap order_gap;              // Of the order of those that wait.
  std::vector<Ref> machines;  // Those in flight, then the marked ones in their order.
  size_t in_flight = 0;
  const Peer* first_in_flight = nullptr;
  absl::flat_hash_map<Ref, size_t> position;  // In `machines`.
};

// Sorts the marked peers, so call it once for each owner.
Queue LineUp(const Owner& owner);

// Constant time.
Verdict JudgeMachineSet(const Case& in, const MachineSet& set, const Queue& queue,
                        const ControlPlaneVersions& control_plane);

}  // namespace kverdict::causes::owner
