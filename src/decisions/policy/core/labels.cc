#include "decisions/policy/core/labels.h"

namespace kverdict::policy {
namespace {

void LabelWithName(absl::string_view key, absl::string_view name, Pool& pool) {
  constexpr size_t kMaxLabelBytes = 63;  // A longer name is hashed.
  pool.labels[key] = {name.empty() || name.size() > kMaxLabelBytes ? kUnknownValue : name};
  pool.labels[kClusterLabel] = {pool.scope.cluster};
}

}  // namespace

void LabelAsDeployment(absl::string_view name, Pool& pool) {
  LabelWithName("cluster.x-k8s.io/deployment-name", name, pool);
  LabelAsMachineSet(kUnknownValue, pool);
  pool.labels["machine-template-hash"] = {};
}

void LabelAsMachineSet(absl::string_view name, Pool& pool) {
  LabelWithName("cluster.x-k8s.io/set-name", name, pool);
}

void LabelAsMachinePool(absl::string_view name, Pool& pool) {
  LabelWithName("cluster.x-k8s.io/pool-name", name, pool);
}

void LabelAsControlPlane(absl::string_view name, Pool& pool) {
  LabelWithName("cluster.x-k8s.io/control-plane-name", name, pool);
  pool.labels["cluster.x-k8s.io/control-plane"] = {""};
}

void LabelAsOpenShift(Pool& pool) {
  pool.labels.emplace("machine.openshift.io/cluster-api-cluster", Label{});
  for (const absl::string_view key :
       {"machine.openshift.io/region", "machine.openshift.io/zone",
        "machine.openshift.io/instance-type", "machine.openshift.io/interruptible-instance"}) {
    pool.labels.emplace(key, Label{.certain = false});
  }
}

Pool AssumedControlPlane(const Scope& scope) {
  Pool pool;
  pool.scope = scope;
  if (scope.dialect->labels_roles) {
    LabelAsOpenShift(pool);
    pool.labels["machine.openshift.io/cluster-api-machine-role"] = {"master"};
    pool.labels["machine.openshift.io/cluster-api-machine-type"] = {"master"};
  } else {
    LabelAsControlPlane(kUnknownValue, pool);
  }
  return pool;
}

}  // namespace kverdict::policy
