#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "causes/owner/facts.h"
#include "causes/owner/verdict.h"

// The rows and the facts that all kinds of owner share.
namespace kverdict::causes::owner {

Verdict NoOwner(const Peer& machine);

// Nothing if the rows of the owner's kind decide. `supported` says whether there are any.
std::optional<Verdict> JudgeAnyOwner(const Case& in, bool supported);

// Whether the topology has a version that has yet to reach a control plane at `version`.
bool UpgradeIsPending(const Topology& topology, absl::string_view version);

// A clause that says so.
std::string PendingUpgrade(const Cluster& cluster, Ref control_plane, absl::string_view version);

// A clause: `w-0 has been deleting for 3h`.
std::string StillDeleting(const Peer& peer, absl::Time now);

// The first gap in the peers' marks, Nodes and conditions.
Gap GapAmong(absl::Span<const Peer> peers);

// Why the order of these Machines, sorted by age and name, cannot be trusted.
Gap GapInOrder(absl::Span<const Peer* const> sorted);

}  // namespace kverdict::causes::owner
