#include "decisions/mcm/reader/control_plane.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "absl/strings/str_cat.h"
#include "objects/field.h"
#include "objects/string_fields.h"
#include "values/errors.h"

namespace kverdict::kube::mcm {
namespace {

using Request = v1::ComputeMcmReplicasRequest;

constexpr absl::string_view kMeltdownAnnotation =
    "dependency-watchdog.gardener.cloud/meltdown-protection-active";

std::optional<int32_t> Replicas(const Field& parent) {
  const Field field = parent["replicas"];
  const std::optional<int32_t> replicas = field.Int32();
  if (replicas && *replicas < 0)
    field.Fail(absl::StrCat(*replicas, " is negative; write 0 or more"));
  return replicas;
}

// The rules only ask whether a count is above 0, so one that is too large loses nothing.
int32_t Saturated(int64_t count) {
  return static_cast<int32_t>(std::min<int64_t>(count, std::numeric_limits<int32_t>::max()));
}

absl::Status CountMachines(Objects deployments, Objects machines, Request& request) {
  // An empty listing looks exactly like one that was never made.
  if (deployments.empty() && machines.empty()) return absl::OkStatus();
  int64_t replicas = 0;
  for (const Object* deployment : deployments) {
    Reading reading(*deployment);
    replicas += Replicas(reading.root()["status"]).value_or(0);
    KVERDICT_RETURN_IF_ERROR(reading.status());
  }
  request.mutable_machines()->set_deployment_replicas(Saturated(replicas));
  request.mutable_machines()->set_machine_objects(Saturated(static_cast<int64_t>(machines.size())));
  return absl::OkStatus();
}

absl::Status ReadManager(const Object* deployment, Request& request) {
  if (deployment == nullptr) return absl::OkStatus();
  Reading reading(*deployment);
  const Field root = reading.root();
  request.mutable_deployment()->set_replicas(Replicas(root["spec"]).value_or(0));
  request.mutable_deployment()->set_meltdown_protection(
      HasString(root["metadata"]["annotations"][kMeltdownAnnotation]));
  return reading.status();
}

absl::Status ReadApiServer(const Object* deployment, Request& request) {
  if (deployment == nullptr) return absl::OkStatus();
  Reading reading(*deployment);
  request.set_api_server_scaled_down(Replicas(reading.root()["spec"]) == 0);
  return reading.status();
}

}  // namespace

absl::StatusOr<Request> ReadControlPlane(const Index& index, absl::string_view namespace_name) {
  const auto deployment = [&](absl::string_view name) {
    return index.Find(kDeployments.kind, namespace_name, name);
  };
  Request request;
  KVERDICT_RETURN_IF_ERROR(CountMachines(index.In(kMachineDeployments.kind, namespace_name),
                                         index.In(kMachines.kind, namespace_name), request));
  KVERDICT_RETURN_IF_ERROR(ReadManager(deployment(kManagerName), request));
  KVERDICT_RETURN_IF_ERROR(ReadApiServer(deployment("kube-apiserver"), request));
  return request;
}

}  // namespace kverdict::kube::mcm
