#pragma once

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "decisions/restrictions/core/facts/vpa_facts.h"
#include "decisions/restrictions/core/node_set.h"
#include "decisions/restrictions/core/pods/running_pod.h"
#include "kverdict/v1/restrictions.pb.h"

namespace kverdict::restrictions {

// What a dump gives beside a typed request, already parsed, so that workloads can share it.
struct DumpFacts {
  const NodeSet& nodes;               // In place of the request's own.
  absl::Span<const RunningPod> pods;  // Likewise. Sorted by name.
  const VpaFacts* vpa = nullptr;
};

// ExplainRestrictions with those facts.
absl::Status ExplainInDump(const v1::ExplainRestrictionsRequest& request, const DumpFacts& facts,
                           v1::ExplainRestrictionsResponse& response);

}  // namespace kverdict::restrictions
