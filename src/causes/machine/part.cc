#include "causes/machine/part.h"

#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "causes/machine/certificates.h"
#include "causes/machine/cluster.h"
#include "causes/machine/events.h"
#include "causes/machine/health.h"
#include "causes/machine/near_miss.h"
#include "causes/machine/node_link.h"
#include "causes/machine/reports.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "causes/scene.h"
#include "causes/story.h"
#include "decisions/remediation/reader/api.h"
#include "values/interruption.h"

namespace kverdict::causes {
namespace {

using kube::Object;

constexpr size_t kLongestChain = 3;
constexpr size_t kStepsPerMachine = 64;

constexpr absl::string_view kMachineFields = R"(
    metadata{labels, ownerReferences{apiVersion, kind, name, controller}},
    spec{providerID, clusterName},
    status{nodeRef{name}, addresses{type, address}})";

constexpr absl::string_view kProviderReferenceFields = R"(
    spec{infrastructureRef{apiVersion, apiGroup, kind, name},
         bootstrap{configRef{apiVersion, apiGroup, kind, name}}})";

constexpr absl::string_view kProviderStatusFields = R"(
    status{providerStatus{instanceState, vmState,
                          conditions{type, status, reason, message, severity, lastTransitionTime}}})";

constexpr absl::string_view kNodeFields = R"(
    metadata{annotations{cluster.x-k8s.io/cluster-name}},
    spec{providerID, taints{key}},
    status{addresses{type, address}})";

// The Machine that this one waits for: the first in trouble, or else the first.
const Machine* HolderOf(const Scene& scene, const Machine& machine) {
  const v1::Finding* wait = machine.Find("owner.");
  if (wait == nullptr) wait = machine.Find(rules::cause::kCluster.id);
  if (wait == nullptr) return nullptr;
  const Machine* first = nullptr;
  for (const v1::ObjectReference& reference : wait->related_objects()) {
    if (reference.kind() != "Machine") continue;
    const Object* object =
        scene.index().Find(kClusterApiMachine, machine.object->namespace_name, reference.name());
    const Machine* other = object == nullptr ? nullptr : scene.MachineOf(*object);
    if (other == nullptr || other == &machine) continue;
    const Story story = StoryOf(*other->answer);
    if (story.findings.empty()) {
      first = first == nullptr ? other : first;
    } else if (story.findings.front()->rule() != rules::cause::kCluster.id) {
      return other;
    }
  }
  return first;
}

void AddChains(const Scene& scene) {
  // All are found before any is added, so that no answer depends on the Machines' order.
  const absl::Span<const Machine> machines = scene.machines();
  std::vector<const Machine*> holders;
  holders.reserve(machines.size());
  for (const Machine& machine : machines) holders.push_back(HolderOf(scene, machine));
  std::vector<Findings> links(machines.size());
  for (size_t i = 0; i < machines.size(); ++i) {
    std::vector<const Machine*> chain = {&machines[i]};
    const Machine* holder = holders[i];
    while (holder != nullptr && chain.size() <= kLongestChain &&
           !absl::c_linear_search(chain, holder)) {
      AddHeldBy(links[i], *holder->object, *holder->answer);
      chain.push_back(holder);
      holder = holders[static_cast<size_t>(holder - machines.data())];
    }
  }
  for (size_t i = 0; i < machines.size(); ++i) machines[i].findings().MergeFrom(links[i]);
}

// The phase rules know that a command is for the workload cluster, but not that cluster's name.
void NameWorkloadCluster(const Machine& machine) {
  for (v1::Finding& finding : machine.findings()) {
    for (v1::Command& command : *finding.mutable_commands()) {
      if (command.cluster() != v1::TARGET_CLUSTER_WORKLOAD) continue;
      command = WorkloadCommand(*machine.object, command.line());
    }
  }
}

void Explain(Scene& scene) {
  if (scene.machines().empty()) return;
  NodeLinks node_links(scene);
  Certificates certificates(scene);
  ClusterWaits cluster_waits(scene);
  const WarningEvents events(scene);
  const NearMisses near_misses(scene);
  for (const Machine& machine : scene.machines()) {
    if (Interrupted(kStepsPerMachine)) return;
    node_links.Explain(machine);
    certificates.Explain(machine);
    cluster_waits.Explain(machine);
    QuoteControllers(scene, machine);
    events.Explain(machine);
    ExplainHealth(scene, machine, near_misses);
    NameWorkloadCluster(machine);
  }
  near_misses.ExplainHealthChecks();
  AddChains(scene);
}

// Those of the Machines that are not up, whose provider objects may say why.
std::vector<kube::Kind> ProviderKinds(const kube::Index& index) {
  std::vector<kube::Kind> kinds;
  absl::flat_hash_set<std::pair<absl::string_view, absl::string_view>> seen;
  for (const Object* machine : index.All(kClusterApiMachine)) {
    if (TextOf(machine->json["status"]["phase"]) == "Running" &&
        !ConditionOf(*machine, "InfrastructureReady").is_false()) {
      continue;
    }
    const kube::Json& spec = machine->json["spec"];
    for (const kube::Json* reference :
         {&spec["infrastructureRef"], &spec["bootstrap"]["configRef"]}) {
      const kube::Kind kind = {GroupOf(*reference), TextOf((*reference)["kind"])};
      if (!kind.group.empty() && !kind.name.empty() && seen.emplace(kind.group, kind.name).second) {
        kinds.push_back(kind);
      }
    }
  }
  return kinds;
}

std::vector<kube::KindUse> MachinePartKinds() {
  std::vector<kube::KindUse> kinds;
  for (const remediation::Dialect* dialect : remediation::kDialects) {
    const kube::Kind& kind = MachineKindOf(*dialect);
    const absl::string_view of_provider =
        dialect->machines.has_provider_objects ? kProviderReferenceFields : kProviderStatusFields;
    kinds.insert(kinds.end(),
                 {{kind, kMachineFields}, {kind, of_provider}, {kind, kConditionFields}});
  }
  kinds.push_back({kCluster, kConditionFields});
  // Remediation declares their fields. Unlisted, none would seem to exist.
  for (const kube::Kind& machines : kMachineKinds) {
    kinds.push_back({kube::remediation::HealthCheckKind(machines.group), ""});
  }
  kinds.insert(kinds.end(),
               {{kNode, kNodeFields}, {kNode, kConditionFields}, kCoreEvents, kNewerEvents});
  return kinds;
}

}  // namespace

Part MachinePart() {
  return {.kinds = MachinePartKinds(),
          .rules = rules::cause::kAll,
          .explain = Explain,
          .referenced_kinds = ProviderKinds,
          .referenced_fields = kProviderObjectFields};
}

}  // namespace kverdict::causes
