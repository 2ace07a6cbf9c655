#pragma once

#include "kverdict/v1/restrictions.pb.h"
#include "objects/doubt/doubts.h"
#include "objects/object.h"

namespace kverdict::kube {

// Withholds the patch if the workload is in doubt, or any kind that can restrict it.
void WeighDoubts(const Doubts& doubts, const Object& workload,
                 v1::ExplainRestrictionsResponse& answer);

}  // namespace kverdict::kube
