#include "causes/gardener/part.h"

#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "causes/gardener/machine.h"
#include "causes/gardener/rules.h"
#include "causes/gardener/shoot.h"
#include "causes/quote.h"
#include "causes/story.h"
#include "values/interruption.h"

namespace kverdict::causes {
namespace {

using gardener::kMachines;
using kube::Json;
using kube::NamespaceOrDefault;
using kube::Object;
using Answer = v1::DeriveMachinePhaseResponse;
using Pair = std::pair<absl::string_view, absl::string_view>;

constexpr kube::Kind kShoot = {"core.gardener.cloud", "Shoot", "shoots"};
constexpr kube::Kind kSeedCluster = {"extensions.gardener.cloud", "Cluster", "clusters", false};

class Machines {
 public:
  explicit Machines(const Scene& scene) : scene_(scene) {}

  Answer Describe(const Object& machine) {
    const Object* other = gardener::IsRunning(machine) ? nullptr : InTransitBeside(machine);
    Answer answer = gardener::Describe(machine, other, scene_.now());
    if (other != nullptr && answer.findings().rbegin()->rule() == rules::gardener::kQueued.id) {
      AddHeldBy(*answer.mutable_findings(), *other,
                gardener::Describe(*other, nullptr, scene_.now()));
    }
    return answer;
  }

  // The story of one Machine in trouble: the first whose operation failed, or else the first.
  const Findings& TroubleIn(absl::string_view namespace_name) {
    const auto [entry, added] = trouble_.try_emplace(namespace_name);
    if (!added) return entry->second;
    for (const Object* machine : scene_.index().In(kMachines.kind, namespace_name)) {
      if (Interrupted()) break;
      if (gardener::IsRunning(*machine)) continue;
      const Answer answer = Describe(*machine);
      const Story story = StoryOf(answer);
      if (story.findings.empty()) continue;
      const bool failed = story.findings.front()->rule() == rules::gardener::kOperationFailed.id;
      if (!failed && !entry->second.empty()) continue;
      entry->second.Clear();
      AddHeldBy(entry->second, *machine, answer);
      if (failed) break;
    }
    return entry->second;
  }

 private:
  static Pair DeploymentOf(const Object& machine) {
    return {NamespaceOrDefault(machine.namespace_name),
            TextOf(machine.json["metadata"]["labels"]["name"])};
  }

  // The first Machine of its MachineDeployment that is in transit, or null.
  const Object* InTransitBeside(const Object& machine) {
    const Pair deployment = DeploymentOf(machine);
    if (searched_namespaces_.insert(deployment.first).second) {
      for (const Object* each : scene_.index().In(kMachines.kind, deployment.first)) {
        if (!DeploymentOf(*each).second.empty() && gardener::IsInTransit(*each)) {
          in_transit_.try_emplace(DeploymentOf(*each), each);
        }
      }
    }
    const auto found = in_transit_.find(deployment);
    return found == in_transit_.end() ? nullptr : found->second;
  }

  const Scene& scene_;
  absl::flat_hash_set<absl::string_view> searched_namespaces_;
  absl::flat_hash_map<Pair, const Object*> in_transit_;
  absl::node_hash_map<absl::string_view, Findings> trouble_;
};

// The Clusters that hold a copy of a Shoot, by the Shoot's namespace and name.
absl::flat_hash_map<Pair, const Object*> FindCopies(const kube::Index& index) {
  absl::flat_hash_map<Pair, const Object*> copies;
  for (const Object* cluster : index.All(kSeedCluster)) {
    const Json& metadata = cluster->json["spec"]["shoot"]["metadata"];
    const absl::string_view name = TextOf(metadata["name"]);
    copies.try_emplace(
        {NamespaceOrDefault(TextOf(metadata["namespace"])), name.empty() ? cluster->name : name},
        cluster);
  }
  return copies;
}

void ExplainShoots(const Scene& scene, Machines& machines) {
  const absl::flat_hash_map<Pair, const Object*> copies = FindCopies(scene.index());
  for (const Selected& subject : scene.selected()) {
    if (!subject.result->has_mcm_replicas()) continue;
    const v1::Subject& id = subject.result->subject();
    const auto copy = copies.find(Pair(NamespaceOrDefault(id.namespace_()), id.name()));
    const Object* cluster =
        copy == copies.end() || kube::IsMasked(id.name()) ? nullptr : copy->second;
    const Object* plain = scene.index().Find(kShoot, id.namespace_(), id.name());
    if (subject.object != nullptr && subject.object->kind == kShoot.name) plain = subject.object;
    if (plain == nullptr && cluster == nullptr) continue;

    const Json& shoot = plain != nullptr ? plain->json : cluster->json["spec"]["shoot"];
    Findings& findings = *subject.result->mutable_mcm_replicas()->mutable_findings();
    gardener::QuoteShoot(shoot, scene.now(), findings);
    absl::string_view control_plane = TextOf(shoot["status"]["technicalID"]);
    if (control_plane.empty() && cluster != nullptr) control_plane = cluster->name;
    if (control_plane.empty() || kube::IsMasked(control_plane)) continue;
    findings.MergeFrom(machines.TroubleIn(control_plane));
  }
}

void ExplainGardener(Scene& scene) {
  Machines machines(scene);
  ExplainShoots(scene, machines);
  for (const Object* machine : scene.index().All(kMachines.kind)) {
    scene.dump().decide(kube::SubjectId::Of(*machine), [&](v1::DecisionResult& result) {
      *result.mutable_machine_phase() = machines.Describe(*machine);
      return absl::OkStatus();
    });
  }
}

}  // namespace

Part GardenerPart() {
  static const std::string& copy_fields =
      *new std::string(absl::StrCat("spec{shoot{", gardener::kShootFields, "}}"));
  return {.kinds = {kMachines,
                    {kMachines.kind, kConditionFields},
                    {kShoot, gardener::kShootFields},
                    {kSeedCluster, copy_fields}},
          .rules = rules::gardener::kAll,
          .explain = ExplainGardener,
          .subject_kinds = {kMachines.kind}};
}

}  // namespace kverdict::causes
