#pragma once

#include <vector>

#include "causes/owner/facts.h"
#include "causes/owner/verdict.h"

namespace kverdict::causes::owner {

// What a KubeadmControlPlane makes of all its Machines. It points into the Owner.
struct Choice {
  Gap gap;  // Of the peers' marks, Nodes and conditions.
  const Peer* deleting = nullptr;
  Observed<bool> replacement_exists;  // A peer is newer than the control plane's record.
  Observed<const Peer*> chosen;
};

// Linear in the peers, so call it once for each owner.
Choice Choose(const Owner& owner, const ControlPlane& control_plane);

// `foreign` is a control plane Machine of the Cluster that has another owner, or null. Constant
// time, except for the chosen Machine.
Verdict JudgeControlPlane(const Case& in, const ControlPlane& control_plane, const Choice& choice,
                          Ref foreign);

}  // namespace kverdict::causes::owner
