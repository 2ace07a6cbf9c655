// The second half of ClusterGatherer: a first answer shows which further objects are worth listing.

#include <map>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "causes/drain/kinds.h"
#include "causes/drain/needs.h"
#include "causes/machine/part.h"
#include "causes/scene.h"
#include "cli/cluster_evidence.h"
#include "cli/snapshots.h"
#include "decisions/registry.h"
#include "library/internals.h"
#include "live/drain_objects.h"
#include "objects/kinds.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

bool IsUnsettled(const v1::DecisionResult& result) {
  return result.has_machine_phase() &&
         (result.machine_phase().waiting_for() != v1::WAITING_FOR_NOTHING ||
          decisions::SeverityOf(result) >= v1::SEVERITY_WARNING);
}

// A part that lacks its objects says so with a finding.
bool HasFindingOf(const causes::Part& part, const v1::DecisionResult& result) {
  return absl::c_any_of(result.machine_phase().findings(), [&part](const v1::Finding& finding) {
    return absl::c_any_of(part.rules, [&](const Rule* rule) { return rule->id == finding.rule(); });
  });
}

const WorkloadSnapshot* WorkloadOfMachine(const Evidence& evidence, const kube::Index& index,
                                          const kube::Object& machine) {
  v1::Subject subject;
  subject.set_api_version(std::string(machine.api_version));
  subject.set_kind(std::string(machine.kind));
  subject.set_namespace_(std::string(machine.namespace_name));
  subject.set_name(std::string(machine.name));
  return WorkloadOf(evidence, index, subject);
}

// Keeps the Nodes that were listed from the snapshot's cluster: another cluster has the others'
// Pods.
Drains OfListedNodes(Drains drains, const Snapshot& snapshot) {
  if (drains.nodes.empty()) return {};
  const kube::Index index = ObjectSetInternals::IndexOf(snapshot.objects);
  std::erase_if(drains.nodes, [&index](const std::string& name) {
    return absl::c_none_of(index.Named(kube::kNode, "", name),
                           [](const kube::Object* node) { return node->is_fallback; });
  });
  return drains.nodes.empty() ? Drains() : drains;
}

}  // namespace

absl::Status ClusterGatherer::GatherCauses(const v1::DecideObjectsRequest& request,
                                           const Foresight& foresee) {
  if (!IsWanted(*decisions::Find(v1::DECISION_MACHINE_PHASE), request)) return absl::OkStatus();
  lister_.TolerateFailures();
  for (Lister& lister : workload_listers_) lister.TolerateFailures();
  Snapshot& own = evidence_.own_machines.emplace(
      Snapshot{without_own_pods_.Overlay(), evidence_.dump.nodes_complete});

  // A selected Machine may wait for one that is not.
  v1::DecideObjectsRequest first = request;
  first.clear_names();
  first.clear_decisions();
  first.add_decisions(v1::DECISION_REMEDIATION);
  first.add_decisions(v1::DECISION_MACHINE_PHASE);
  const auto decide = [](const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                         v1::DecideObjectsResponse& response) {
    return objects.Decide(options, response);
  };
  v1::DecideObjectsResponse answers;
  KVERDICT_RETURN_IF_ERROR(DecideSnapshots(evidence_, first, decide, answers));
  if (foresee != nullptr) KVERDICT_RETURN_IF_ERROR(foresee(answers));

  if (request.all_subjects()) KVERDICT_RETURN_IF_ERROR(ListFurtherSubjects());
  KVERDICT_RETURN_IF_ERROR(ListCompanions(answers));
  return ListForDrains(answers, own);
}

absl::Status ClusterGatherer::ListFurtherSubjects() {
  for (const causes::Part& part : causes::Parts()) {
    Namespaces namespaces;
    for (const kube::Kind& kind : part.subject_kinds) {
      KVERDICT_RETURN_IF_ERROR(ListCompanion(kind, {scope_}));
      const kube::Index index = ObjectSetInternals::IndexOf(evidence_.companions);
      for (const kube::Object* object : index.All(kind)) namespaces.emplace(object->namespace_name);
    }
    KVERDICT_RETURN_IF_ERROR(ListFor(part, namespaces));
  }
  return absl::OkStatus();
}

absl::Status ClusterGatherer::ListCompanions(const v1::DecideObjectsResponse& answers) {
  const auto namespaces_where = [&answers](const auto& holds) {
    Namespaces namespaces;
    for (const v1::DecisionResult& result : answers.results()) {
      if (holds(result))
        namespaces.emplace(kube::NamespaceOrDefault(result.subject().namespace_()));
    }
    return namespaces;
  };
  KVERDICT_RETURN_IF_ERROR(ListFor(causes::MachinePart(), namespaces_where(IsUnsettled)));
  for (const causes::Part& part : causes::Parts()) {
    const auto has_finding = [&part](const v1::DecisionResult& result) {
      return HasFindingOf(part, result);
    };
    KVERDICT_RETURN_IF_ERROR(ListFor(part, namespaces_where(has_finding)));
  }
  return absl::OkStatus();
}

absl::Status ClusterGatherer::ListFor(const causes::Part& part, const Namespaces& namespaces) {
  if (namespaces.empty()) return absl::OkStatus();
  for (const kube::KindUse& use : part.kinds) {
    if (use.kind.group == "events.k8s.io") continue;  // The core group serves the same Events.
    KVERDICT_RETURN_IF_ERROR(ListCompanion(use.kind, namespaces));
  }
  if (part.referenced_kinds == nullptr) return absl::OkStatus();
  ObjectSet known = without_own_pods_.Overlay();
  known.AddAll(evidence_.companions);
  for (const kube::Kind& kind : part.referenced_kinds(ObjectSetInternals::IndexOf(known))) {
    // An object must not be able to have Secrets listed.
    if (!kind.group.empty()) KVERDICT_RETURN_IF_ERROR(ListCompanion(kind, namespaces));
  }
  return absl::OkStatus();
}

absl::Status ClusterGatherer::ListCompanion(const kube::Kind& kind, const Namespaces& namespaces) {
  if (IsBesideNodes(kind) || kube::IsNode(kind.group, kind.name)) return absl::OkStatus();
  constexpr size_t kMaxListsOfAKind = 3;
  if (namespaces.size() > kMaxListsOfAKind) {
    return lister_.ListOnce(kind, scope_, evidence_.companions);
  }
  for (const std::string& name : namespaces) {
    KVERDICT_RETURN_IF_ERROR(lister_.ListOnce(kind, name, evidence_.companions));
  }
  return absl::OkStatus();
}

absl::Status ClusterGatherer::ListForDrains(const v1::DecideObjectsResponse& answers,
                                            Snapshot& own) {
  const kube::Index index = ObjectSetInternals::IndexOf(without_own_pods_);
  std::map<const WorkloadSnapshot*, Drains> drains;  // Null is the cluster itself.
  Namespaces under_rules;
  for (const causes::DrainNeed& need : causes::DrainNeeds(index, answers)) {
    Drains& of_cluster = drains[WorkloadOfMachine(evidence_, index, *need.machine)];
    of_cluster.nodes.emplace(need.node);
    if (need.volumes) of_cluster.volumes = true;
    if (need.cluster_name.empty()) continue;
    under_rules.emplace(kube::NamespaceOrDefault(need.machine->namespace_name));
  }
  KVERDICT_RETURN_IF_ERROR(ListCompanion(causes::drain::kDrainRule, under_rules));
  KVERDICT_RETURN_IF_ERROR(ListCompanion(causes::kCluster, under_rules));
  // Nothing is drained while the control plane is being deleted.
  for (const std::string& name : under_rules) {
    for (const kube::Object* cluster : index.In(causes::kCluster, name)) {
      const kube::Json& reference = cluster->json["spec"]["controlPlaneRef"];
      const kube::Kind kind = {causes::GroupOf(reference), reference["kind"].text()};
      if (!kind.group.empty()) KVERDICT_RETURN_IF_ERROR(ListCompanion(kind, {name}));
    }
  }

  for (size_t i = 0; i < evidence_.workloads.size(); ++i) {
    WorkloadSnapshot& workload = evidence_.workloads[i];
    const absl::StatusOr<ObjectSet> listed =
        ListDrainObjects(OfListedNodes(drains[&workload], workload.snapshot), workload_listers_[i]);
    if (!listed.ok()) return listed.status();
    workload.snapshot.objects.AddAll(evidence_.companions);
    workload.snapshot.objects.AddAll(*listed);
  }
  // Only now may the companions include the cluster's own Pods.
  const absl::StatusOr<ObjectSet> listed =
      ListDrainObjects(OfListedNodes(drains[nullptr], own), lister_);
  if (!listed.ok()) return listed.status();
  evidence_.companions.AddAll(*listed);
  own.objects.AddAll(evidence_.companions);
  return absl::OkStatus();
}

}  // namespace kverdict::cli
