// Step 10: automated workloads that must not be patched, whatever the values.

#include "decisions/restrictions/core/steps/steps.h"

namespace kverdict::restrictions {
namespace {

bool EnabledOnlyClusterWide(const Evaluation& run) {
  return run.settings.enabled.layer->level() == v1::AUTOMATION_LEVEL_CLUSTER_WORKLOAD_TYPE;
}

}  // namespace

bool ApplyBlocks(Evaluation& run) {
  if (!run.automated) return false;
  bool blocked = false;
  const auto block = [&](const Rule& rule, const char* message) {
    run.ledger.Add({.rule = rule, .effect = v1::RESTRICTION_EFFECT_BLOCK, .message = message});
    blocked = true;
  };
  if (run.request.on_delete()) {
    block(rule::kOnDelete,
          "The update strategy is OnDelete: a new template would reach only pods that someone "
          "deletes, so automation changes nothing.");
  }
  if (run.request.namespace_() == "kube-system" && EnabledOnlyClusterWide(run)) {
    block(rule::kKubeSystem,
          "Automation for the whole cluster changes nothing in kube-system; enable it for the "
          "namespace or the workload.");
  }
  if (run.Is(v1::WORKLOAD_KIND_JOB)) {
    block(rule::kJobImmutable,
          "A Job's template cannot be changed, so automation changes nothing.");
  }
  if (blocked) {
    for (Container& container : run.containers) container.values = container.current;
  }
  return blocked;
}

}  // namespace kverdict::restrictions
