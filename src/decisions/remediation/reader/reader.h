#pragma once

#include "objects/reader.h"

namespace kverdict::kube {

Reader RemediationReader();

}  // namespace kverdict::kube
