#include "decisions/remediation/reader/reader.h"

#include <optional>
#include <vector>

#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/doubt/doubts.h"
#include "decisions/remediation/reader/health_check.h"
#include "decisions/remediation/reader/nodes.h"
#include "decisions/remediation/reader/scope.h"
#include "decisions/remediation/reader/subject.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::kube {
namespace remediation {
namespace {

constexpr absl::string_view kHealthCheckFields = R"(
  metadata{generation,
           annotations{cluster.x-k8s.io/paused, machine.openshift.io/remediation-strategy}},
  spec{clusterName, selector, checks, remediation, maxUnhealthy, unhealthyRange, nodeStartupTimeout,
       unhealthyConditions, unhealthyMachineConditions, remediationTemplate},
  status{expectedMachines, currentHealthy, remediationsAllowed, targets, observedGeneration,
         conditions{type, status}})";

constexpr absl::string_view kNodeFields = R"(
  metadata{annotations{cluster.x-k8s.io/cluster-name, cluster.x-k8s.io/cluster-namespace,
                       cluster.x-k8s.io/machine, machine.openshift.io/machine}},
  spec{providerID},
  status{conditions{type, status, lastTransitionTime}})";

void DecideAll(const Dump& dump) {
  // Both are built for the first subject that the caller's filters let through.
  std::optional<NodeDirectory> nodes;
  std::optional<Scope> scope;
  NodeConditions node_conditions;
  for (const DialectReader* dialect : Dialects()) {
    const absl::string_view group = dialect->rules().group;
    for (const Object* object : dump.index.All(HealthCheckKind(group))) {
      dump.decide(SubjectId::Of(*object), [&](v1::DecisionResult& result) {
        if (!nodes) nodes.emplace(dump.index.All(kNode));
        // The index lists the health checks namespace by namespace.
        if (!scope || !scope->Holds(*object)) {
          scope.emplace(dump.index, *nodes, node_conditions, group, object->namespace_name);
        }
        return DecideHealthCheck(dump, *scope, *object, result);
      });
    }
  }
}

std::vector<Kind> ExternalRequestKinds(const Index& index) {
  std::vector<Kind> kinds;
  for (const DialectReader* dialect : Dialects()) {
    const absl::string_view group = dialect->rules().group;
    for (const Object* object : index.All(HealthCheckKind(group))) {
      const absl::StatusOr<HealthCheck> check = ReadHealthCheck(*object);
      if (check.ok() && !check->external_request_kind.name.empty()) {
        kinds.push_back(check->external_request_kind);
      }
    }
  }
  return kinds;
}

std::vector<Kind> HealthCheckKinds() {
  std::vector<Kind> kinds;
  for (const DialectReader* dialect : Dialects())
    kinds.push_back(HealthCheckKind(dialect->rules().group));
  return kinds;
}

std::vector<KindUse> KindsRead() {
  std::vector<KindUse> kinds;
  for (const Kind& kind : HealthCheckKinds()) kinds.push_back({kind, kHealthCheckFields});
  for (const DialectReader* dialect : Dialects()) {
    for (const KindUse& use : dialect->Kinds()) kinds.push_back(use);
  }
  kinds.push_back({kNode, kNodeFields});
  return kinds;
}

}  // namespace
}  // namespace remediation

Reader RemediationReader() {
  return {.kinds = remediation::KindsRead(),
          .subject_kinds = remediation::HealthCheckKinds(),
          .decide_all = remediation::DecideAll,
          .referenced_kinds = remediation::ExternalRequestKinds,
          .unknown_fields = remediation::UnknownFields};
}

}  // namespace kverdict::kube
