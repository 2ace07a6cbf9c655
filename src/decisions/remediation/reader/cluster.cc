#include "decisions/remediation/reader/cluster.h"

#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "objects/field.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict::kube::remediation {

absl::StatusOr<Cluster> ReadCluster(const Object& object) {
  Reading reading(object);
  ClusterApiDialect().RequireVersion(reading);
  Cluster cluster;
  cluster.paused = reading.root()["spec"]["paused"].Bool();
  KVERDICT_RETURN_IF_ERROR(reading.status());
  if (cluster.paused) return cluster;

  v1::RemediationCluster& facts = cluster.facts;
  const Field control_plane = ConditionOf(reading.root()["status"], "ControlPlaneInitialized");
  const Field infrastructure = ConditionOf(reading.root()["status"], "InfrastructureReady");
  facts.set_control_plane_initialized(IsTrue(control_plane));
  facts.set_infrastructure_ready(IsTrue(infrastructure));
  KVERDICT_RETURN_IF_ERROR(reading.status());

  if (const auto since = TrueSince(control_plane)) {
    SetTimestamp(*since, *facts.mutable_control_plane_initialized_time());
  }
  if (const auto since = TrueSince(infrastructure)) {
    SetTimestamp(*since, *facts.mutable_infrastructure_ready_time());
  }
  cluster.times = reading.status();
  return cluster;
}

}  // namespace kverdict::kube::remediation
