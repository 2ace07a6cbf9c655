#include "cli/cluster_evidence.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/registry.h"
#include "library/internals.h"
#include "live/drain_objects.h"
#include "objects/kinds.h"
#include "terminal/terminal.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

template <typename Predicate>
bool HoldsKind(const ObjectSet& objects, Predicate matches) {
  return std::ranges::any_of(objects.KindCounts(), [&matches](const KindCount& counted) {
    return !counted.kind.resource.empty() && matches(counted.kind);
  });
}

}  // namespace

ClusterGatherer::ClusterGatherer(const ClusterOptions& options, Progress& progress,
                                 Evidence& evidence)
    : options_(options),
      progress_(progress),
      evidence_(evidence),
      lister_(Kubectl::ForCluster(options), "the cluster", progress, evidence.warnings) {}

absl::Status ClusterGatherer::GatherSubjects(v1::DecideObjectsRequest& filters) {
  auto workloads = ParseWorkloadClusters(options_.workload_kubeconfigs);
  if (!workloads.ok()) return workloads.status();
  Snapshot& dump = evidence_.dump;
  // Those from files may be of a cluster whose Nodes are not listed here.
  trusts_nodes_ = !HoldsKind(dump.objects, [](const ObjectKind& kind) {
    return kind.kind == "Machine" || kube::IsNode(kind.group, kind.kind);
  });
  KVERDICT_RETURN_IF_ERROR(lister_.Discover());
  scope_ = options_.all_namespaces ? "" : options_.namespace_name;
  if (!options_.all_namespaces && scope_.empty()) scope_ = lister_.kubectl().DefaultNamespace();
  if (!scope_.empty()) filters.add_namespaces(Printable(scope_));
  evidence_.live_scope = scope_.empty() ? "all namespaces" : absl::StrCat("namespace ", scope_);

  bool needs_nodes = false;
  for (const decisions::Descriptor* decision : decisions::All()) {
    if (!IsWanted(*decision, filters)) continue;
    const absl::StatusOr<bool> needs = ListFor(decision->traits());
    if (!needs.ok()) return needs.status();
    needs_nodes = needs_nodes || *needs;
  }
  // Nodes come last: one that joined between two lists must not look deleted.
  if (needs_nodes) {
    KVERDICT_RETURN_IF_ERROR(AssignClusters(ObjectSetInternals::IndexOf(dump.objects), *workloads));
    for (WorkloadCluster& cluster : *workloads) {
      KVERDICT_RETURN_IF_ERROR(ListWorkloadNodes(std::move(cluster)));
    }
    const absl::StatusOr<bool> listed = lister_.List(kube::kNode, "", dump.objects);
    if (!listed.ok()) return listed.status();
    dump.nodes_complete = *listed && trusts_nodes_;
  }
  without_own_pods_ = dump.objects.Overlay();
  dump.objects.AddAll(own_pods_);
  return absl::OkStatus();
}

// Lists all but the Nodes, and returns whether the decision needs those. Companions, such as all
// Pods, are listed only when there is a subject.
absl::StatusOr<bool> ClusterGatherer::ListFor(const decisions::Traits& decision) {
  const kube::Reader& reader = decision.reader;
  for (const kube::Kind& kind : reader.subject_kinds)
    KVERDICT_RETURN_IF_ERROR(ListOnce(kind, scope_));
  const auto brings_subjects = [&reader](const ObjectKind& kind) {
    return reader.BringsSubjects(kind.group, kind.kind);
  };
  const ObjectSet& objects = evidence_.dump.objects;
  if (!HoldsKind(objects, brings_subjects) && !HoldsKind(own_pods_, brings_subjects)) return false;

  // A Shoot's companions are in its control plane's namespace.
  const std::string scope = decision.decision == v1::DECISION_MCM_REPLICAS ? "" : scope_;
  bool needs_nodes = false;
  for (const kube::KindUse& use : reader.kinds) {
    const kube::Kind& kind = use.kind;
    if (kube::IsNode(kind.group, kind.name)) {
      needs_nodes = true;
    } else if (!kind.name.empty() && !reader.BringsSubjects(kind.group, kind.name) &&
               kind.group != "events.k8s.io") {  // The core group serves the same Events.
      KVERDICT_RETURN_IF_ERROR(ListOnce(kind, scope));
    }
  }
  if (reader.referenced_kinds == nullptr) return needs_nodes;
  for (const kube::Kind& kind : reader.referenced_kinds(ObjectSetInternals::IndexOf(objects))) {
    KVERDICT_RETURN_IF_ERROR(ListOnce(kind, scope_));
  }
  return needs_nodes;
}

absl::Status ClusterGatherer::ListOnce(const kube::Kind& kind, absl::string_view namespace_name) {
  return lister_.ListOnce(kind, namespace_name,
                          IsBesideNodes(kind) ? own_pods_ : evidence_.dump.objects);
}

absl::Status ClusterGatherer::ListWorkloadNodes(WorkloadCluster cluster) {
  const bool named = !cluster.name.empty();
  Lister& lister = workload_listers_.emplace_back(
      Kubectl::ForWorkloadCluster(options_, cluster.kubeconfig),
      absl::StrCat("the workload cluster", named ? " " : "", cluster.name), progress_,
      evidence_.warnings);
  WorkloadSnapshot& workload = evidence_.workloads.emplace_back();
  workload.cluster = std::move(cluster);
  if (named && workload.cluster.serves.empty()) return absl::OkStatus();

  ObjectSet& objects = workload.snapshot.objects;
  objects = evidence_.dump.objects.Overlay();
  // One cluster of several that is down must not hide the others.
  if (named) lister.TolerateFailures();
  if (absl::Status status = lister.Discover(); !status.ok()) {
    if (!named) return status;
    lister.GiveUp(kube::kNode, "", "nodes", absl::UnavailableError("it does not answer"), objects);
    return absl::OkStatus();
  }
  const absl::StatusOr<bool> listed = lister.List(kube::kNode, "", objects);
  if (!listed.ok()) return listed.status();
  workload.snapshot.nodes_complete = *listed && trusts_nodes_;
  if (!named) Recognize(ObjectSetInternals::IndexOf(objects), workload.cluster);
  return absl::OkStatus();
}

}  // namespace kverdict::cli
