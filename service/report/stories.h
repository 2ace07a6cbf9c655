#pragma once

#include "report/model.h"

namespace kverdict::report {

// Gathers the causes in the report's rows into stories, each told once.
void AddStories(Report& report);

}  // namespace kverdict::report
