#include "decisions/phase/reader/cluster_api.h"

#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "objects/string_fields.h"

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

// The controller derives the condition Updating from these on every pass, so a condition that
// disagrees with them is stale.
bool IsUpdating(const Field& annotations) {
  for (const absl::string_view hook :
       absl::StrSplit(annotations["runtime.cluster.x-k8s.io/pending-hooks"].String(), ',')) {
    if (hook == "UpdateMachine") return true;
  }
  return HasString(annotations["in-place-updates.internal.cluster.x-k8s.io/update-in-progress"]);
}

// Without a `configRef`, the controller leaves the status alone.
bool HasBootstrapData(const Field& bootstrap) {
  return !bootstrap["configRef"]["name"].String().empty() &&
         !bootstrap["dataSecretName"].String().empty();
}

// The condition stays False when the wait times out, but the next step then sets its own.
bool AreVolumesDetaching(const Field& conditions) {
  return conditions.ItemWith("type", "VolumeDetachSucceeded")["status"].String() == "False" &&
         !conditions.ItemWith("type", "PreTerminateDeleteHookSucceeded").present();
}

// The fields that v1beta1 has in its status, and v1beta2 in `status.deprecated.v1beta1`.
void ReadOlderStatus(const Field& status, Request& request) {
  request.set_error_reason(std::string(status["failureReason"].String()));
  request.set_error_message(std::string(status["failureMessage"].String()));
  request.set_drained(IsConditionTrue(status["conditions"], "DrainingSucceeded"));
  request.mutable_cluster_api()->set_volumes_detaching(AreVolumesDetaching(status["conditions"]));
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
  const Field annotations = root["metadata"]["annotations"];
  ReadAnnotations(annotations, request);

  const absl::string_view wished_zone = spec["failureDomain"].String();
  const absl::string_view actual_zone = status["failureDomain"].String();
  request.set_zone(std::string(actual_zone.empty() ? wished_zone : actual_zone));

  const Field conditions = machine.version == "v1beta1" ? ReadV1beta1Status(status, request)
                                                        : ReadV1beta2Status(status, request);
  // v1beta1 serves the phase Updating as Running.
  facts.set_updating(machine.version != "v1beta1" && IsUpdating(annotations));
  if (HasBootstrapData(spec["bootstrap"])) facts.set_bootstrap_ready(true);
  facts.set_pre_terminate_wait_started(
      status["deletion"]["waitForPreTerminateHookStartTime"].Time().has_value());
  if (HasString(annotations["machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach"])) {
    facts.set_volumes_detaching(false);
  }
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
