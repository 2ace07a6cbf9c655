// A report for a ticket or a pull request.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

absl::StatusOr<std::string> RenderMarkdown(const Report& report, const Terminal& terminal);

}  // namespace kverdict::report
