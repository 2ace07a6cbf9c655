#include "causes/drain/needs.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "causes/quote.h"
#include "causes/scene.h"
#include "decisions/phase/rules.h"

namespace kverdict::causes {
namespace {

const kube::Object* FindMachine(const kube::Index& index, const v1::Subject& beside,
                                absl::string_view name) {
  return index.Find(MachineKindOf(DialectOfGroup(beside.api_version())), beside.namespace_(), name);
}

}  // namespace

std::optional<drain::Step> drain::StepOf(const kube::Object& machine,
                                         const v1::DeriveMachinePhaseResponse& answer,
                                         bool to_be_deleted) {
  const v1::WaitingFor step = answer.waiting_for();
  if (step == v1::WAITING_FOR_PRE_DRAIN_HOOK || step == v1::WAITING_FOR_DRAIN) return Step::kDrain;
  if (step == v1::WAITING_FOR_VOLUME_DETACH) return Step::kDetach;

  const auto foretells_deletion = [](const v1::Finding& finding) {
    return absl::StartsWith(finding.rule(), "owner.") ||
           finding.rule() == rules::phase::kMarkedForDeletion.id;
  };
  const bool about_to_go =
      to_be_deleted ||
      std::any_of(answer.findings().begin(), answer.findings().end(), foretells_deletion);
  if (about_to_go && !TimeOf(machine.json["metadata"]["deletionTimestamp"])) return Step::kDrain;
  return std::nullopt;
}

std::vector<DrainNeed> DrainNeeds(const kube::Index& index,
                                  const v1::DecideObjectsResponse& response) {
  absl::flat_hash_set<const kube::Object*> to_be_deleted;
  for (const v1::DecisionResult& result : response.results()) {
    for (const v1::RemediationVerdict& verdict : result.remediation().machines()) {
      if (verdict.action() != v1::REMEDIATION_ACTION_DELETE_MACHINE) continue;
      to_be_deleted.insert(FindMachine(index, result.subject(), verdict.name()));
    }
  }
  std::vector<DrainNeed> needs;
  for (const v1::DecisionResult& result : response.results()) {
    if (!result.has_machine_phase() || result.subject().kind() != kClusterApiMachine.name) continue;
    const kube::Object* machine = FindMachine(index, result.subject(), result.subject().name());
    if (machine == nullptr || machine->api_version != result.subject().api_version()) continue;
    const absl::string_view node = TextOf(machine->json["status"]["nodeRef"]["name"]);
    const std::optional<drain::Step> step =
        drain::StepOf(*machine, result.machine_phase(), to_be_deleted.contains(machine));
    if (!step || node.empty()) continue;
    const bool has_clusters = DialectOfGroup(machine->group).has_clusters;
    needs.push_back(
        {.machine = machine,
         .cluster_name = has_clusters ? TextOf(machine->json["spec"]["clusterName"]) : "",
         .node = node,
         .volumes = *step == drain::Step::kDetach});
  }
  return needs;
}

}  // namespace kverdict::causes
