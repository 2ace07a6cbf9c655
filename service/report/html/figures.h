#pragma once

#include "report/html/tree.h"
#include "report/model.h"

namespace kverdict::report::html {

// What is worth drawing of a row's answer: a health check's machines against its limit, a Machine's
// place in its lifecycle, or a workload's values as bars.
void AddFigures(const Row& row, Element subject);

}  // namespace kverdict::report::html
