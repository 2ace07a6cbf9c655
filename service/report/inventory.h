// What the input held, in words.
#pragma once

#include <string>
#include <vector>

#include "report/model.h"

namespace kverdict::report {

// "6 Machines" and so on: first the kinds that bring subjects, then the Nodes.
std::vector<std::string> ObjectsRead(const Circumstances& circumstances);

// Why there was nothing to decide: what was passed over, and what is needed.
Emptiness ExplainEmptiness(const Circumstances& circumstances);

}  // namespace kverdict::report
