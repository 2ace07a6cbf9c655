#include "causes/drain/part.h"

#include <optional>
#include <vector>

#include "causes/drain/findings.h"
#include "causes/drain/judge.h"
#include "causes/drain/needs.h"
#include "causes/drain/reader.h"
#include "causes/drain/rules.h"
#include "causes/quote.h"
#include "causes/scene.h"
#include "values/interruption.h"
#include "values/time.h"

namespace kverdict::causes {
namespace {

using When = drain::Occasion::When;

drain::Occasion OccasionOf(const Scene& scene, const Machine& machine) {
  drain::Occasion occasion;
  occasion.deleted_at = TimeOf(machine.object->json["metadata"]["deletionTimestamp"]);
  if (!occasion.deleted_at) occasion.when = When::kIfDeleted;
  if (machine.answer->waiting_for() == v1::WAITING_FOR_PRE_DRAIN_HOOK) {
    occasion.when = When::kAfterHooks;
  }
  if (const auto& options = scene.dump().options; options.has_deletion_stuck_after()) {
    occasion.patience = ToDuration(options.deletion_stuck_after());
  }
  return occasion;
}

void ExplainDrains(Scene& scene) {
  std::optional<drain::Reader> reader;
  for (const Machine& machine : scene.machines()) {
    if (Interrupted()) return;
    const bool to_be_deleted =
        scene.HasAction(*machine.object, v1::REMEDIATION_ACTION_DELETE_MACHINE);
    const std::optional<drain::Step> step =
        drain::StepOf(*machine.object, *machine.answer, to_be_deleted);
    if (!step) continue;
    if (!reader) reader.emplace(scene);
    drain::Workload& workload = reader->workload();
    const drain::Occasion occasion = OccasionOf(scene, machine);
    // Nobody waits for a forecast, so one without Pods is not worth a finding.
    if (occasion.when == When::kIfDeleted &&
        !workload.HasPodsOn(scene.NodeOf(*machine.object).name)) {
      continue;
    }
    const drain::Facts facts = reader->Read(machine, *step);
    drain::AddFindings(machine, occasion, facts, drain::Judge(facts), workload);
  }
}

// A server has to be sent them, though no more than their deletion timestamp is read.
std::vector<kube::Kind> GoingControlPlaneKinds(const kube::Index& index) {
  std::vector<kube::Kind> kinds;
  for (const kube::Object* cluster : index.All(kCluster)) {
    if (const kube::Object* going = drain::GoingControlPlane(index, *cluster)) {
      kinds.push_back({going->group, going->kind});
    }
  }
  return kinds;
}

}  // namespace

Part DrainPart() {
  return {.kinds = drain::KindsRead(),
          .rules = rules::drain::kAll,
          .explain = ExplainDrains,
          .referenced_kinds = GoingControlPlaneKinds};
}

}  // namespace kverdict::causes
