#pragma once

#include <string>

#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

// The causes that a report leads with, each after an empty line.
std::string RenderStories(const Report& report, const Terminal& terminal);

}  // namespace kverdict::report
