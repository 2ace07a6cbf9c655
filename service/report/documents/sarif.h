// A report as a SARIF 2.1.0 log, for code scanning and editors.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

absl::StatusOr<std::string> RenderSarif(const Report& report, const Terminal& terminal);

}  // namespace kverdict::report
