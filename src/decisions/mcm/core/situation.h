#pragma once

#include <cstdint>

#include "kverdict/v1/mcm.pb.h"

namespace kverdict::mcm {

// What follows from a Shoot's facts, in the terms that the rules use.
struct Situation {
  v1::HibernationState hibernation;
  v1::ShootOperation operation;  // Under way, or next.
  v1::MachineEvidence evidence;
  bool evidence_inferred;   // "None" comes from the Shoot's status; nobody counted.
  bool meltdown_possible;   // Machines may exist and are meant to stay, so a hold would count.
  int32_t legacy_replicas;  // What Gardener gave before it looked at machines.
};

Situation SituationOf(const v1::ComputeMcmReplicasRequest& request);

}  // namespace kverdict::mcm
