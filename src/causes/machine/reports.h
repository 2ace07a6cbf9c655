#pragma once

#include "causes/scene.h"

namespace kverdict::causes {

// Repeats those of a Machine's conditions that explain why it does not come up or does not go.
void QuoteControllers(const Scene& scene, const Machine& machine);

}  // namespace kverdict::causes
