#pragma once

#include "objects/reader.h"

namespace kverdict::kube {

Reader McmReader();

}  // namespace kverdict::kube
