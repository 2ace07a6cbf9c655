#pragma once

#include "kverdict/doubt.h"
#include "kverdict/v1/restrictions.pb.h"

// What a doubt does to an answer that it could change.
namespace kverdict::kube {

// A patch becomes a proposed patch. One that was only proposed gets a note.
void Withhold(const Doubt& doubt, v1::ExplainRestrictionsResponse& answer);

}  // namespace kverdict::kube
