// The parts of `explain`'s text. Each is whole lines, or empty.
#pragma once

#include <string>

#include "cli/evaluation_time.h"
#include "cli/evidence.h"
#include "cli/output/terminal.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::cli {

// The evaluation time, where it came from, and the objects read.
std::string Headline(const EvaluationTime& time, const Evidence& evidence,
                     const Terminal& terminal);

// A table for each decision, problems first, and then how to fetch all missing evidence.
std::string Tables(const v1::DecideObjectsResponse& response, bool verbose,
                   const Terminal& terminal);

std::string Warnings(const v1::DecideObjectsResponse& response, const Terminal& terminal);

// For a live cluster whose Cluster API health checks lack Nodes: how to give those.
std::string WorkloadClusterHint(const v1::DecideObjectsResponse& response, const Evidence& evidence,
                                const Terminal& terminal);

// Why there was nothing to decide: what was found, and what is needed.
std::string NoSubject(const v1::DecideObjectsRequest& filters, const Evidence& evidence,
                      const Terminal& terminal);

}  // namespace kverdict::cli
