// The commands but `serve`. Each prints its result or its failure and returns the exit status.
#pragma once

#include "cli/options.h"

namespace kverdict::cli {

int Explain(const ExplainOptions& options);
int ExplainCluster(const ExplainOptions& options, const ClusterOptions& cluster);
int Call(const CallOptions& options);
int ListRules(const RulesOptions& options);

}  // namespace kverdict::cli
