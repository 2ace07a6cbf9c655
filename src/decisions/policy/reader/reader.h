#pragma once

#include "objects/reader.h"

namespace kverdict::kube {

Reader PolicyReader();

}  // namespace kverdict::kube
