#include "cli/snapshots.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "decisions/registry.h"
#include "library/internals.h"
#include "library/subjects.h"
#include "objects/rules.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

bool IsAboutMachines(v1::Decision decision) {
  return absl::c_any_of(decisions::All(), [decision](const decisions::Descriptor* each) {
    return each->traits().decision == decision && each->traits().is_about_machines;
  });
}

void KeepToMachines(v1::DecideObjectsRequest& request) {
  const v1::DecideObjectsRequest asked = request;
  request.clear_decisions();
  for (const decisions::Descriptor* each : decisions::All()) {
    const v1::Decision decision = each->traits().decision;
    if (IsWanted(*each, asked) && IsAboutMachines(decision)) request.add_decisions(decision);
  }
}

// An answer that a doubt made advisory had its Nodes.
bool MayLackNodes(const v1::DecisionResult& result) {
  if (result.error().code() == static_cast<int>(absl::StatusCode::kFailedPrecondition)) return true;
  const auto is_doubt = [](const v1::Finding& finding) {
    return finding.rule() == rules::input::kInDoubt.id;
  };
  return result.remediation().advisory() &&
         absl::c_none_of(result.remediation().findings(), is_doubt);
}

}  // namespace

const WorkloadSnapshot* WorkloadOf(const Evidence& evidence, const kube::Index& index,
                                   const v1::Subject& subject) {
  if (evidence.workloads.empty() || !IsOfClusterApi(subject)) return nullptr;
  const ClusterId id = ClusterOf(index, subject);
  const WorkloadSnapshot* for_the_rest = nullptr;
  for (const WorkloadSnapshot& workload : evidence.workloads) {
    if (workload.cluster.serves.contains(id)) return &workload;
    if (workload.cluster.name.empty()) for_the_rest = &workload;
  }
  return for_the_rest;
}

absl::Status DecideSnapshots(const Evidence& evidence, v1::DecideObjectsRequest request,
                             DecideSnapshot decide, v1::DecideObjectsResponse& response) {
  request.set_nodes_complete(evidence.dump.nodes_complete);
  KVERDICT_RETURN_IF_ERROR(decide(evidence.dump.objects, request, response));
  if (evidence.workloads.empty() && !evidence.own_machines.has_value()) return absl::OkStatus();
  KeepToMachines(request);
  if (request.decisions().empty()) return absl::OkStatus();

  const Snapshot& own = evidence.own_machines ? *evidence.own_machines : evidence.dump;
  const kube::Index index = ObjectSetInternals::IndexOf(own.objects);
  google::protobuf::RepeatedPtrField<v1::DecisionResult> results;
  const auto take_from = [&](const Snapshot& snapshot, v1::DecideObjectsResponse& answers) {
    for (v1::DecisionResult& result : *answers.mutable_results()) {
      const WorkloadSnapshot* workload = WorkloadOf(evidence, index, result.subject());
      const Snapshot& of_machines = workload != nullptr ? workload->snapshot : own;
      if (&snapshot != (IsAboutMachines(result.decision()) ? &of_machines : &evidence.dump))
        continue;
      if (workload != nullptr &&
          workload->cluster.is.contains(ClusterOf(index, result.subject()))) {
        AimCommands(workload->cluster.kubeconfig, result);
      }
      *results.Add() = std::move(result);
    }
  };
  take_from(evidence.dump, response);

  std::vector<const Snapshot*> others;
  others.reserve(evidence.workloads.size() + 1);
  if (&own != &evidence.dump) others.push_back(&own);
  for (const WorkloadSnapshot& workload : evidence.workloads) others.push_back(&workload.snapshot);
  for (const Snapshot* snapshot : others) {
    v1::DecideObjectsResponse answers;
    request.set_nodes_complete(snapshot->nodes_complete);
    KVERDICT_RETURN_IF_ERROR(decide(snapshot->objects, request, answers));
    take_from(*snapshot, answers);
  }
  response.mutable_results()->Swap(&results);
  kube::SortResults(response);
  return absl::OkStatus();
}

std::vector<decisions::Note> WorkloadHints(const Evidence& evidence,
                                           const v1::DecideObjectsResponse& response) {
  std::vector<decisions::Note> hints;
  if (evidence.live_scope.empty()) return hints;
  const kube::Index index = ObjectSetInternals::IndexOf(evidence.dump.objects);
  const bool lacks_one = absl::c_any_of(response.results(), [&](const v1::DecisionResult& result) {
    return IsOfClusterApi(result.subject()) && MayLackNodes(result) &&
           WorkloadOf(evidence, index, result.subject()) == nullptr;
  });
  if (lacks_one) {
    hints.push_back(
        {"Hint", absl::StrCat("Cluster API's Nodes are in the workload cluster. To read "
                              "them, add --workload-kubeconfig ",
                              evidence.workloads.empty() ? "" : "CLUSTER=", "FILE.")});
  }
  for (const WorkloadSnapshot& workload : evidence.workloads) {
    const WorkloadCluster& cluster = workload.cluster;
    if (cluster.name.empty() || !cluster.serves.empty()) continue;
    hints.push_back(
        {"Hint", absl::StrCat("Nothing in ", evidence.live_scope, " belongs to a Cluster ",
                              cluster.name, ", so its kubeconfig was not used.")});
  }
  return hints;
}

}  // namespace kverdict::cli
