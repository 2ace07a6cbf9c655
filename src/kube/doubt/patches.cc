#include "kube/doubt/patches.h"

#include "kube/doubt/withhold.h"
#include "kube/read_kinds.h"
#include "kube/restrictions/kinds.h"

namespace kverdict::kube {
namespace {

// Another workload restricts nothing, but for a Rollout, which may run a Deployment's template.
bool CanRestrict(const Kind& kind, const Object& workload) {
  if (kind.name == "Rollout") return workload.kind == "Deployment";
  return restrictions::FindWorkloadType(kind.name) == nullptr;
}

const Doubt* FindDoubt(const Doubts& doubts, const Object& workload) {
  if (const Doubt* doubt = doubts.About(workload)) return doubt;
  for (const DecisionReader& entry : Readers()) {
    if (entry.decision != v1::DECISION_RESTRICTIONS) continue;
    for (const KindUse& use : entry.reader.kinds) {
      if (!CanRestrict(use.kind, workload)) continue;
      if (const Doubt* doubt = doubts.MayLack(use.kind, workload.namespace_name)) return doubt;
    }
  }
  return nullptr;
}

}  // namespace

void WeighDoubts(const Doubts& doubts, const Object& workload,
                 v1::ExplainRestrictionsResponse& answer) {
  if (const Doubt* doubt = FindDoubt(doubts, workload)) Withhold(*doubt, answer);
}

}  // namespace kverdict::kube
