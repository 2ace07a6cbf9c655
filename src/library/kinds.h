#pragma once

#include "objects/read_kinds.h"

namespace kverdict::kube {

// The kinds and fields that any decision reads.
const ReadKinds& AllReadKinds();

}  // namespace kverdict::kube
