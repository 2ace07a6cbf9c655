// A report as one page that loads nothing.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

absl::StatusOr<std::string> RenderHtml(const Report& report, const Terminal& terminal);

}  // namespace kverdict::report
