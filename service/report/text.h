// A report for a terminal. Each part is whole lines, or empty.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

// The time and the objects read, a table for each decision, and how to fetch missing evidence.
absl::StatusOr<std::string> RenderText(const Report& report, const Terminal& terminal);

// For standard error, in every format: the warnings, the hints, and why there is no subject.
std::string RenderDiagnostics(const Report& report, const Terminal& terminal);

}  // namespace kverdict::report
