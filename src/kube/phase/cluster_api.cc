#include "kube/phase/cluster_api.h"

#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "kube/string_fields.h"

namespace kverdict::kube::phase {
namespace {

struct ClusterState {
  bool paused;
  bool deleting;
};

// Nothing if the Cluster is not in the dump or cannot be read.
std::optional<ClusterState> ReadCluster(const Object* cluster) {
  if (cluster == nullptr) return std::nullopt;
  Reading reading(*cluster);
  const Field root = reading.root();
  const ClusterState state = {.paused = root["spec"]["paused"].Bool(),
                              .deleting = root["metadata"]["deletionTimestamp"].Time().has_value()};
  return reading.ok() ? std::optional(state) : std::nullopt;
}

void ReadAnnotations(const Field& annotations, Request& request) {
  request.set_paused(HasString(annotations["cluster.x-k8s.io/paused"]));
  request.set_skip_drain(HasString(annotations["machine.cluster.x-k8s.io/exclude-node-draining"]));
  if (const Field mark = annotations["cluster.x-k8s.io/delete-machine"]; mark.present()) {
    request.set_delete_annotation(std::string(mark.String()));
  }
  for (const auto& [key, owner] : annotations.Members()) {
    if (absl::StartsWith(key, "pre-drain.delete.hook.machine.cluster.x-k8s.io") &&
        HasString(owner)) {
      request.add_pre_drain_hooks(std::string(key));
    }
    if (absl::StartsWith(key, "pre-terminate.delete.hook.machine.cluster.x-k8s.io") &&
        HasString(owner)) {
      request.add_pre_terminate_hooks(std::string(key));
    }
  }
}

// The fields that v1beta1 has in its status, and v1beta2 in `status.deprecated.v1beta1`.
void ReadOlderStatus(const Field& status, Request& request) {
  request.set_error_reason(std::string(status["failureReason"].String()));
  request.set_error_message(std::string(status["failureMessage"].String()));
  request.set_drained(IsConditionTrue(status["conditions"], "DrainingSucceeded"));
}

// These two return the conditions of the newer style.
Field ReadV1beta1Status(const Field& status, Request& request) {
  v1::ClusterApiPhaseFacts& facts = *request.mutable_cluster_api();
  facts.set_bootstrap_ready(status["bootstrapReady"].Bool());
  facts.set_infrastructure_ready(status["infrastructureReady"].Bool());
  facts.set_failure_is_terminal(true);
  ReadOlderStatus(status, request);
  return status["v1beta2"]["conditions"];
}

Field ReadV1beta2Status(const Field& status, Request& request) {
  v1::ClusterApiPhaseFacts& facts = *request.mutable_cluster_api();
  facts.set_bootstrap_ready(status["initialization"]["bootstrapDataSecretCreated"].Bool());
  facts.set_infrastructure_ready(status["initialization"]["infrastructureProvisioned"].Bool());
  facts.set_updating(IsConditionTrue(status["conditions"], "Updating"));
  ReadOlderStatus(status["deprecated"]["v1beta1"], request);
  return status["conditions"];
}

}  // namespace

absl::Status ReadClusterApiMachine(const Object& machine, const Index& index, Request& request) {
  Reading reading(machine);
  RequireApiVersion(reading, "apiVersion", machine.api_version,
                    {"cluster.x-k8s.io/v1beta2", "cluster.x-k8s.io/v1beta1"});
  v1::ClusterApiPhaseFacts& facts = *request.mutable_cluster_api();
  const Field root = reading.root();
  const Field spec = root["spec"];
  const Field status = root["status"];
  ReadCommonFacts(root, request);
  ReadAnnotations(root["metadata"]["annotations"], request);

  const absl::string_view wished_zone = spec["failureDomain"].String();
  const absl::string_view actual_zone = status["failureDomain"].String();
  request.set_zone(std::string(actual_zone.empty() ? wished_zone : actual_zone));

  const Field conditions = machine.version == "v1beta1" ? ReadV1beta1Status(status, request)
                                                        : ReadV1beta2Status(status, request);
  if (IsConditionTrue(conditions, "Deleting")) {
    facts.set_deleting_reason(
        std::string(conditions.ItemWith("type", "Deleting")["reason"].String()));
  }
  if (status["conditions"].ItemWith("type", "OwnerRemediated").present()) {
    request.set_deletion_cause(v1::DELETION_CAUSE_HEALTH_CHECK);
  }

  // Without the Cluster, the condition is the only trace of its `spec.paused`.
  const ClusterState by_condition = {.paused = IsConditionTrue(conditions, "Paused"),
                                     .deleting = false};
  const ClusterState cluster =
      ReadCluster(index.Find(kClusters.kind, machine.namespace_name, spec["clusterName"].String()))
          .value_or(by_condition);
  if (cluster.paused) request.set_paused(true);
  facts.set_cluster_deleting(cluster.deleting);
  return reading.status();
}

}  // namespace kverdict::kube::phase
