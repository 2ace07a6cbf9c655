#pragma once

#include "objects/reader.h"

namespace kverdict::kube {

Reader RestrictionsReader();

}  // namespace kverdict::kube
