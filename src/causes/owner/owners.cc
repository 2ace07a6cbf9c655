#include "causes/owner/owners.h"

#include "causes/owner/every_owner.h"
#include "causes/owner/reader/companions.h"
#include "causes/owner/reader/machine.h"
#include "causes/owner/verdict.h"

namespace kverdict::causes::owner {
namespace {

std::array<absl::string_view, 4> KeyOf(const kube::Object& machine, const Target& owner) {
  return {kube::NamespaceOrDefault(machine.namespace_name), owner.kind.group, owner.kind.name,
          owner.name};
}

std::pair<absl::string_view, absl::string_view> ClusterKeyOf(const kube::Object& machine) {
  return {kube::NamespaceOrDefault(machine.namespace_name), ClusterNameOf(machine)};
}

bool IsControlPlane(const Target& owner) { return IsSameKind(owner.kind, kKubeadmControlPlane); }

bool IsSupported(const Target& owner) {
  return IsControlPlane(owner) || IsSameKind(owner.kind, kMachineSet);
}

}  // namespace

Owners::Owners(const Scene& scene) : scene_(scene) {
  for (const kube::Object* machine : scene.index().All(kClusterApiMachine)) {
    const std::optional<Target> owner = ReadOwnerOf(*machine).value;
    if (!owner) continue;
    Family& family = families_[KeyOf(*machine, *owner)];
    family.machines.push_back(machine);
    if (HasControlPlaneLabel(*machine) && !kube::IsMasked(owner->name)) {
      control_plane_machines_[ClusterKeyOf(*machine)].emplace_back(machine, &family);
    }
  }
}

void Owners::Explain(const kube::Object& machine, Findings& findings) {
  const Observed<std::optional<Target>> observed = ReadOwnerOf(machine);
  const std::optional<Target>& target = observed.value;
  if (!target) {
    const Peer alone =
        ReadPeer(machine, IsMarkedByCheck(scene_, machine), /*for_control_plane=*/false);
    Report(observed.gap ? Unobserved(Owner(), observed.gap) : NoOwner(alone), alone, nullptr,
           scene_.now(), findings);
    return;
  }
  Family& family = families_.at(KeyOf(machine, *target));
  if (family.owner.ref == nullptr) Read(*target, machine.namespace_name, family);
  const Peer& peer = *family.peer_of.at(&machine);
  Report(Judge(peer, *target, family), peer, family.owner.ref, scene_.now(), findings);
}

void Owners::Read(const Target& target, absl::string_view namespace_name, Family& family) {
  const kube::Object* object = scene_.index().Find(target.kind, namespace_name, target.name);
  if (object != nullptr) {
    family.owner = ReadOwner(*object, IsSupported(target));
  } else {
    family.stand_in = StandIn(target, namespace_name);
    family.owner.ref = &family.stand_in;
    family.owner.gap = Missing(target, namespace_name);
  }
  std::vector<Peer>& peers = family.owner.peers;
  peers.reserve(family.machines.size());
  for (const kube::Object* machine : family.machines) {
    peers.push_back(ReadPeer(*machine, IsMarkedByCheck(scene_, *machine), IsControlPlane(target)));
  }
  for (const Peer& peer : peers) family.peer_of.emplace(peer.ref, &peer);

  if (object == nullptr || !IsSupported(target)) return;
  if (IsControlPlane(target)) {
    family.control_plane = ReadControlPlane(*object);
    family.choice = Choose(family.owner, family.control_plane);
    return;
  }
  family.set = ReadMachineSet(*object);
  family.set.deployment = DeploymentOf(*object);
  family.set.skipped = SkippedBy(*object);
  family.queue = LineUp(family.owner);
}

Verdict Owners::Judge(const Peer& machine, const Target& target, Family& family) {
  const ClusterFacts& facts = ClusterOf(*machine.ref);
  const Case in{
      .machine = machine, .owner = family.owner, .cluster = facts.cluster, .now = scene_.now()};
  if (auto verdict = JudgeAnyOwner(in, IsSupported(target))) return *std::move(verdict);
  if (!IsControlPlane(target)) return JudgeMachineSet(in, family.set, family.queue, facts.versions);
  return JudgeControlPlane(in, family.control_plane, family.choice,
                           ForeignTo(family, *machine.ref));
}

const Owners::ClusterFacts& Owners::ClusterOf(const kube::Object& machine) {
  const auto [entry, added] = clusters_.try_emplace(ClusterKeyOf(machine));
  ClusterFacts& facts = entry->second;
  if (!added) return facts;
  if (const kube::Object* cluster = scene_.ClusterOf(machine)) {
    facts.cluster = ReadCluster(*cluster);
    facts.versions = ReadControlPlaneVersions(scene_.index(), *cluster);
  } else {
    facts.cluster.paused.gap =
        Missing({.kind = kCluster, .name = ClusterNameOf(machine)}, machine.namespace_name);
  }
  return facts;
}

Ref Owners::ForeignTo(Family& family, const kube::Object& machine) {
  const auto [entry, added] =
      family.foreign_by_cluster.try_emplace(ClusterNameOf(machine), nullptr);
  if (!added) return entry->second;
  for (const auto& [other, its_family] : control_plane_machines_[ClusterKeyOf(machine)]) {
    if (its_family == &family) continue;
    entry->second = other;
    break;
  }
  return entry->second;
}

Observed<const Deployment*> Owners::DeploymentOf(const kube::Object& set) {
  const Observed<std::optional<absl::string_view>> label = ReadDeploymentName(set);
  const std::optional<absl::string_view>& name = label.value;
  if (!name) return {.gap = label.gap};
  const kube::Object* object = scene_.index().Find(kMachineDeployment, set.namespace_name, *name);
  if (object == nullptr) {
    return {.gap = Missing({.kind = kMachineDeployment, .name = *name}, set.namespace_name)};
  }
  const auto [entry, added] = deployments_.try_emplace(object);
  if (added) entry->second = ReadDeployment(*object);
  return {.value = &entry->second};
}

Observed<SkippedChecks> Owners::SkippedBy(const kube::Object& set) {
  Observed<std::optional<SkippedChecks>> skipped = ReadSkippedChecks(set);
  if (!skipped.gap && !skipped.value) {
    const Target bootstrap = ReadBootstrapRef(set).value;
    if (const kube::Object* object =
            scene_.index().Find(bootstrap.kind, set.namespace_name, bootstrap.name)) {
      const auto [entry, added] = templates_.try_emplace(object);
      if (added) entry->second = ReadSkippedChecks(*object);
      skipped = entry->second;
    }
  }
  return {.value = skipped.value.value_or(SkippedChecks()), .gap = skipped.gap};
}

bool IsMarkedByCheck(const Scene& scene, const kube::Object& machine) {
  return scene.HasAction(machine, v1::REMEDIATION_ACTION_MARK_FOR_OWNER);
}

}  // namespace kverdict::causes::owner
