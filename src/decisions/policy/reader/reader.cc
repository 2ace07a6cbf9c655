#include "decisions/policy/reader/reader.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/policy/core/review.h"
#include "decisions/policy/reader/checks.h"
#include "decisions/policy/reader/manifest.h"
#include "decisions/policy/reader/pools.h"
#include "decisions/policy/reader/topology.h"
#include "objects/read_kinds.h"

namespace kverdict::kube {
namespace policy {
namespace {

constexpr absl::string_view kCheckFields = R"(
  metadata{labels{topology.cluster.x-k8s.io/owned},
           annotations{machine.openshift.io/remediation-strategy}},
  spec{clusterName, selector, checks, remediation, maxUnhealthy, unhealthyRange, nodeStartupTimeout,
       unhealthyConditions, unhealthyMachineConditions, remediationTemplate})";

constexpr absl::string_view kMetadata = R"(
  metadata{labels, annotations{cluster.x-k8s.io/cluster-api-autoscaler-node-group-*,
                               machine.openshift.io/cluster-api-autoscaler-node-group-*}})";

constexpr absl::string_view kWorkerFields = R"(
  metadata{ownerReferences{kind}},
  spec{clusterName, replicas, template{metadata{labels}}, rollout{strategy}, strategy})";

constexpr absl::string_view kControlPlaneFields = R"(
  metadata{labels{cluster.x-k8s.io/cluster-name, topology.cluster.x-k8s.io/owned}},
  spec{machineTemplate{metadata{labels}}})";

std::vector<Kind> CheckKinds() {
  std::vector<Kind> kinds;
  kinds.reserve(::kverdict::remediation::kDialects.size());
  for (const auto* dialect : ::kverdict::remediation::kDialects) {
    kinds.push_back({dialect->group, "MachineHealthCheck", "machinehealthchecks"});
  }
  return kinds;
}

// Variables and patches may hold secrets, so only these parts of a topology or a class are kept.
std::string PoolEntries() {
  const std::string common = absl::StrCat(kMetadata, ", replicas, healthCheck, machineHealthCheck");
  const std::string workers = absl::StrCat("{", common, ", name, class, template{", kMetadata,
                                           "}, rollout{strategy}, strategy}");
  return absl::StrCat("controlPlane{", common,
                      ", machineInfrastructure{}, ref{kind, name}, templateRef{kind, name}}, "
                      "workers{machineDeployments",
                      workers, ", machinePools", workers, "}");
}

std::vector<KindUse> KindsRead() {
  static const auto* const kClusterFields =
      new std::string(absl::StrCat("spec{controlPlaneRef{apiGroup, apiVersion, kind, name}, "
                                   "topology{class, classNamespace, classRef, ",
                                   PoolEntries(), "}}"));
  static const auto* const kClassFields =
      new std::string(absl::StrCat("spec{", PoolEntries(), "}"));
  const std::vector<KindUse> around = {
      {kCluster, *kClusterFields},
      {kClusterClass, *kClassFields},
      {kKubeadm, kControlPlaneFields},
      {kKubeadm, "metadata{labels}, spec{replicas}"},
      {kAnyOtherKind, kControlPlaneFields},
      {kKubeadmTemplate, "spec{template{spec{machineTemplate{metadata{labels}}}}}"},
      {kOpenShiftMasters,
       "metadata{labels}, "
       "spec{replicas, template{machines_v1beta1_machine_openshift_io{metadata{labels}}}}"},
      {kAutoscaler, "spec{minReplicas, maxReplicas, scaleTargetRef}"}};
  std::vector<KindUse> kinds;
  for (const Kind& kind : CheckKinds()) kinds.push_back({kind, kCheckFields});
  kinds.insert(kinds.end(), around.begin(), around.end());
  for (const Kind& kind : {kDeployment, kMachineSet, kMachinePool, kOpenShiftSet}) {
    kinds.insert(kinds.end(), {{kind, kMetadata}, {kind, kWorkerFields}});
  }
  return kinds;
}

void DecideAll(const Dump& dump) {
  Draft draft;
  ReadTopologies(dump.index, draft);
  ReadPools(dump.index, draft);
  for (const Kind& kind : CheckKinds()) {
    for (const Object* object : dump.index.All(kind)) ReadHealthCheck(*object, draft);
  }
  std::vector<v1::PolicyReview> reviews = core::Review(draft.manifests);
  for (size_t i = 0; i < reviews.size(); ++i) {
    if (!draft.subjects[i].always && reviews[i].findings().empty()) continue;
    dump.decide(SubjectId::Of(*draft.subjects[i].object), [&](v1::DecisionResult& result) {
      *result.mutable_policy_review() = std::move(reviews[i]);
      return absl::OkStatus();
    });
  }
}

}  // namespace
}  // namespace policy

Reader PolicyReader() {
  std::vector<Kind> subject_kinds = policy::CheckKinds();
  subject_kinds.insert(subject_kinds.end(), {policy::kCluster, policy::kClusterClass});
  return {.kinds = policy::KindsRead(),
          .subject_kinds = std::move(subject_kinds),
          .decide_all = policy::DecideAll,
          .referenced_kinds = policy::ForeignControlPlanes};
}

}  // namespace kverdict::kube
