#pragma once

#include <string>

#include "report/sizing/totals.h"
#include "terminal/terminal.h"

namespace kverdict::report {

// Whole lines, of which the first is blank.
std::string RenderTotals(const Totals& totals, const Terminal& terminal);

}  // namespace kverdict::report
