// The commands but `serve`. Each prints its result or its failure and returns the exit status.
#pragma once

#include "cli/options.h"

namespace kverdict::cli {

int Explain(const ExplainOptions& options);
int ExplainCluster(const ExplainOptions& options, const ClusterOptions& cluster);
// Without a cluster it reads files only.
int WhatIf(const ExplainOptions& options, const WhatIfOptions& supposed,
           const ClusterOptions* cluster);
int Diff(const ExplainOptions& options, const DiffOptions& paths);
int Call(const CallOptions& options);
int ListRules(const RulesOptions& options);

}  // namespace kverdict::cli
