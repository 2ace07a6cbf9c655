#include "causes/owner/part.h"

#include <optional>
#include <vector>

#include "causes/owner/owners.h"
#include "causes/owner/reader/companions.h"
#include "causes/owner/reader/machine.h"
#include "causes/owner/rules.h"
#include "causes/quote.h"
#include "causes/scene.h"

namespace kverdict::causes {
namespace owner {
namespace {

void Explain(Scene& scene) {
  std::optional<Owners> owners;  // Most dumps have no marked Machine.
  for (const Machine& machine : scene.machines()) {
    const kube::Object& object = *machine.object;
    if (machine.dialect().repair != v1::REMEDIATION_ACTION_MARK_FOR_OWNER || IsDeleting(object))
      continue;
    if (!CarriesMark(object) && !IsMarkedByCheck(scene, object)) continue;
    if (!owners) owners.emplace(scene);
    owners->Explain(object, machine.findings());
  }
}

// Control planes, bootstrap templates and owners can be of any kind.
std::vector<kube::Kind> ReferencedKinds(const kube::Index& index) {
  std::vector<kube::Kind> kinds;
  const auto add = [&kinds](const Target& target) {
    if (!target.kind.group.empty() && !target.kind.name.empty()) kinds.push_back(target.kind);
  };
  for (const kube::Object* cluster : index.All(kCluster)) add(ReadControlPlaneRef(*cluster).value);
  for (const kube::Object* set : index.All(kMachineSet)) add(ReadBootstrapRef(*set).value);
  for (const kube::Object* machine : index.All(kClusterApiMachine)) {
    add(ReadOwnerOf(*machine).value.value_or(Target()));
  }
  return kinds;
}

std::vector<kube::KindUse> KindsRead() {
  constexpr kube::Kind kMachinePool = {"cluster.x-k8s.io", "MachinePool", "machinepools"};
  return {{kClusterApiMachine, kMachineFields},
          {kClusterApiMachine, kConditionFields},
          {kCluster, kClusterFields},
          {kKubeadmControlPlane, kKubeadmControlPlaneFields},
          {kKubeadmControlPlane, kConditionFields},
          {kKubeadmControlPlane, kAnyKindFields},
          {kMachineSet, kMachineSetFields},
          {kMachineSet, kAnyKindFields},
          {kMachinePool, kAnyKindFields},
          {kMachineDeployment, kMachineDeploymentFields}};
}

}  // namespace
}  // namespace owner

Part OwnerPart() {
  return {.kinds = owner::KindsRead(),
          .rules = rules::owner::kAll,
          .explain = owner::Explain,
          .referenced_kinds = owner::ReferencedKinds,
          .referenced_fields = owner::kAnyKindFields};
}

}  // namespace kverdict::causes
