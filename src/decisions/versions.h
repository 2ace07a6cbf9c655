#pragma once

#include "kverdict/v1/service.pb.h"
#include "objects/object.h"

namespace kverdict::kube {

// Adds an object to the result's `versions`, unless it is null or says nothing of its version.
void AddVersion(const Object* object, v1::DecisionResult& result);

}  // namespace kverdict::kube
