#include "causes/machine/cluster.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/quote.h"
#include "causes/rules.h"

namespace kverdict::causes {
namespace {

using kube::Object;

// A new cluster's probes fail until its first API server is up.
constexpr absl::Duration kClusterGrace = absl::Minutes(15);

}  // namespace

bool IsControlPlane(const Object& machine) {
  const kube::Json& labels = machine.json["metadata"]["labels"];
  return labels.Find("cluster.x-k8s.io/control-plane") != nullptr ||
         TextOf(labels["machine.openshift.io/cluster-api-machine-role"]) == "master";
}

ClusterWaits::ClusterWaits(const Scene& scene) : scene_(scene) {
  for (const Machine& machine : scene.machines()) {
    if (!machine.dialect().has_clusters || !IsControlPlane(*machine.object)) continue;
    first_control_plane_.try_emplace(scene.ClusterOf(*machine.object), machine.object);
  }
}

const ClusterWaits::State& ClusterWaits::StateOf(const Object& cluster) {
  const auto [entry, added] = states_.try_emplace(&cluster);
  State& state = entry->second;
  if (!added) return state;
  std::vector<std::string> quotes;
  const auto quote_if_false = [&](absl::string_view type, bool only_failure) {
    const Condition condition = ConditionOf(cluster, type);
    if (!condition.is_false() || (only_failure && !ReportsFailure(condition))) return false;
    quotes.push_back(Quote(condition, scene_.now()));
    state.failing = state.failing || (ReportsFailure(condition) &&
                                      HasLasted(condition, kClusterGrace, scene_.now()));
    return true;
  };
  quote_if_false("TopologyReconciled", true);
  state.lacks_infrastructure = quote_if_false("InfrastructureReady", false);
  // The rest follows from that.
  if (!state.lacks_infrastructure) {
    state.unreachable = quote_if_false("RemoteConnectionProbe", false);
    state.uninitialized = quote_if_false("ControlPlaneInitialized", false);
    if (state.uninitialized && !quote_if_false("ControlPlaneAvailable", true)) {
      quote_if_false("ControlPlaneReady", true);
    }
  }
  state.message = absl::StrCat(KindAndName(cluster), " reports ", absl::StrJoin(quotes, "; "), ".");
  return state;
}

void ClusterWaits::Explain(const Machine& machine) {
  const Object* cluster = scene_.ClusterOf(*machine.object);
  if (cluster == nullptr) return;
  const State& state = StateOf(*cluster);
  if (!state.lacks_infrastructure && !state.uninitialized && !state.unreachable) return;
  const v1::WaitingFor step = machine.answer->waiting_for();
  const bool control_plane = IsControlPlane(*machine.object);
  const bool before_host = step == v1::WAITING_FOR_BOOTSTRAP_DATA ||
                           step == v1::WAITING_FOR_INSTANCE || step == v1::WAITING_FOR_PROVIDER_ID;
  const bool needs_api = step == v1::WAITING_FOR_NODE || step == v1::WAITING_FOR_DRAIN ||
                         step == v1::WAITING_FOR_VOLUME_DETACH ||
                         step == v1::WAITING_FOR_NODE_REMOVAL ||
                         ConditionOf(*machine.object, "NodeHealthy").reason == "ConnectionDown";
  const bool needs_control_plane =
      step == v1::WAITING_FOR_NODE || (step == v1::WAITING_FOR_BOOTSTRAP_DATA && !control_plane);
  const bool waits = (state.lacks_infrastructure && before_host) ||
                     (state.uninitialized && needs_control_plane) ||
                     (state.unreachable && needs_api);
  if (!waits) return;

  const absl::string_view remedy =
      state.lacks_infrastructure
          ? "Mend the Cluster's infrastructure first; its Machines follow by themselves."
      : state.unreachable
          ? "Check that the API server runs on a control plane host, and that the management "
            "cluster reaches it at the Cluster's spec.controlPlaneEndpoint."
          : "Read the boot log of the first control plane host: the other Machines follow once "
            "its API server is up.";
  v1::Finding& finding =
      AddFinding(machine.findings(), rules::cause::kCluster, state.message, std::string(remedy));
  if (!state.failing && !machine.answer->stuck()) finding.set_severity(v1::SEVERITY_NOTE);
  kube::Relate(finding, *cluster);
  if (state.lacks_infrastructure) Suggest(finding, MakeCommand(KubectlOn("describe", *cluster)));
  const auto first = first_control_plane_.find(cluster);
  if (state.uninitialized && !control_plane && first != first_control_plane_.end()) {
    kube::Relate(finding, *first->second);
  }
}

}  // namespace kverdict::causes
