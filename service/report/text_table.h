#pragma once

#include <string>

#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

// Aligned columns, with notes under a row. Nothing is ever cut. To fit the terminal, the last
// column moves under its row, then the gaps narrow, and last a long name gets a line of its own.
std::string RenderTable(const Section& section, bool verbose, const Terminal& terminal);

}  // namespace kverdict::report
