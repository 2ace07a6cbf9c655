// The report of a comparison, and that report as text and as JSON.
#pragma once

#include <string>

#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

// Of `response` it takes only the warnings. It points into all three.
Report BuildReport(const Comparison& comparison, const v1::DecideObjectsResponse& response,
                   const Circumstances& circumstances);

std::string ComparisonText(const Report& report, const Terminal& terminal);

// It shares no shape with a response or a Kubernetes object, so that no program acts on it.
std::string ComparisonJson(const Report& report);

}  // namespace kverdict::report
