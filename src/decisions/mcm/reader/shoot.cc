#include "decisions/mcm/reader/shoot.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "objects/object.h"
#include "objects/string_fields.h"

namespace kverdict::kube::mcm {
namespace {

using Request = v1::ComputeMcmReplicasRequest;

constexpr std::array<Choice<v1::ShootOperation>, 6> kOperations = {{
    {"Create", v1::SHOOT_OPERATION_CREATE},
    {"Reconcile", v1::SHOOT_OPERATION_RECONCILE},
    {"Delete", v1::SHOOT_OPERATION_DELETE},
    {"Migrate", v1::SHOOT_OPERATION_MIGRATE},
    {"Restore", v1::SHOOT_OPERATION_RESTORE},
    {"LiveMigrate", v1::SHOOT_OPERATION_RECONCILE},
}};

constexpr std::array<Choice<v1::ShootOperationState>, 6> kStates = {{
    {"Pending", v1::SHOOT_OPERATION_STATE_PENDING},
    {"Processing", v1::SHOOT_OPERATION_STATE_PROCESSING},
    {"Succeeded", v1::SHOOT_OPERATION_STATE_SUCCEEDED},
    {"Error", v1::SHOOT_OPERATION_STATE_ERROR},
    {"Failed", v1::SHOOT_OPERATION_STATE_FAILED},
    {"Aborted", v1::SHOOT_OPERATION_STATE_ABORTED},
}};

// What Go's strconv.ParseBool takes for true.
bool IsGoTrue(absl::string_view text) {
  constexpr std::array<absl::string_view, 6> kSpellings = {"1", "t", "T", "true", "True", "TRUE"};
  return std::find(kSpellings.begin(), kSpellings.end(), text) != kSpellings.end();
}

void ReadLastOperation(const Field& operation, Request& request) {
  const v1::ShootOperation type = OptionalChoice(operation["type"], kOperations);
  const v1::ShootOperationState state = OptionalChoice(operation["state"], kStates);
  request.set_last_operation_type(type);
  request.set_last_operation_state(state);

  const bool no_type = type == v1::SHOOT_OPERATION_UNSPECIFIED;
  request.set_never_started(state == v1::SHOOT_OPERATION_STATE_PENDING
                                ? no_type || type == v1::SHOOT_OPERATION_CREATE
                                : no_type && state == v1::SHOOT_OPERATION_STATE_UNSPECIFIED);
}

bool HostsControlPlane(const std::vector<Field>& workers) {
  bool hosts = false;
  for (const Field& worker : workers) hosts |= worker["controlPlane"].IsObject();
  return hosts;
}

bool NamesCredentials(const Field& spec) {
  const bool credentials_binding = HasString(spec["credentialsBindingName"]);
  const bool secret_binding = HasString(spec["secretBindingName"]);
  return credentials_binding || secret_binding;
}

bool IsMigrationDue(const Field& spec, const Field& status) {
  const absl::string_view wanted = spec["seedName"].String();
  const absl::string_view current = status["seedName"].String();
  if (wanted.empty() || current.empty() || wanted == current) return false;
  if (IsMasked(wanted) || IsMasked(current)) return false;
  // The names differ throughout a live migration too, in which the control plane keeps running.
  if (status["liveMigration"].present() ||
      status["lastOperation"]["type"].String() == "LiveMigrate") {
    return false;
  }
  // Gardener leaves the Shoot as it is for as long as the new seed refuses it.
  const Field ready = status["constraints"].ItemWith("type", "ReadyForMigration");
  return !ready.present() || ready["status"].String() == "True";
}

}  // namespace

void ReadShoot(const Field& shoot, absl::string_view cluster_name, Request& request) {
  const Field metadata = shoot["metadata"];
  request.set_deleting(metadata["deletionTimestamp"].Time().has_value());
  request.set_force_deletion(
      IsGoTrue(metadata["annotations"]["confirmation.gardener.cloud/force-deletion"].String()));

  const Field spec = shoot["spec"];
  request.set_hibernation_enabled(spec["hibernation"]["enabled"].Bool());
  const std::vector<Field> workers = spec["provider"]["workers"].Items();
  const bool self_hosted = HostsControlPlane(workers);
  request.set_self_hosted(self_hosted);
  const bool has_credentials = NamesCredentials(spec);
  // A provider section that was cut from the dump says nothing about workers.
  request.set_workerless((spec["provider"].present() && workers.empty()) ||
                         (self_hosted && !has_credentials));

  const Field status = shoot["status"];
  request.set_hibernated(status["hibernated"].Bool());
  ReadLastOperation(status["lastOperation"], request);
  request.set_migration_due(IsMigrationDue(spec, status));

  const absl::string_view technical_id = status["technicalID"].String();
  const auto usable = [](absl::string_view name) { return !name.empty() && !IsMasked(name); };
  if (self_hosted) {
    request.set_control_plane_namespace("kube-system");
  } else if (usable(technical_id)) {
    request.set_control_plane_namespace(std::string(technical_id));
  } else if (usable(cluster_name)) {
    request.set_control_plane_namespace(std::string(cluster_name));
  }
}

}  // namespace kverdict::kube::mcm
