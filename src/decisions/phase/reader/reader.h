#pragma once

#include "objects/reader.h"

namespace kverdict::kube {

Reader PhaseReader();

}  // namespace kverdict::kube
