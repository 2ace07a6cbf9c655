#include "decisions/restrictions/reader/doubt/doubts.h"

#include "decisions/restrictions/reader/doubt/withhold.h"
#include "decisions/restrictions/reader/kinds.h"

namespace kverdict::kube {
namespace {

// Another workload restricts nothing, but for a Rollout, which may run a Deployment's template.
bool CanRestrict(const Kind& kind, const Object& workload) {
  if (kind.name == "Rollout") return workload.kind == "Deployment";
  return restrictions::FindWorkloadType(kind.name) == nullptr;
}

const Doubt* FindDoubt(const Doubts& doubts, const Object& workload) {
  if (const Doubt* doubt = doubts.About(workload)) return doubt;
  static const auto* const kKinds = new std::vector<KindUse>(restrictions::KindsRead());
  for (const KindUse& use : *kKinds) {
    if (!CanRestrict(use.kind, workload)) continue;
    if (const Doubt* doubt = doubts.MayLack(use.kind, workload.namespace_name)) return doubt;
  }
  return nullptr;
}

}  // namespace

void WeighDoubts(const Doubts& doubts, const Object& workload,
                 v1::ExplainRestrictionsResponse& answer) {
  if (const Doubt* doubt = FindDoubt(doubts, workload)) Withhold(*doubt, answer);
}

}  // namespace kverdict::kube
