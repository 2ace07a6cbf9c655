#include "causes/owner/reader/machine.h"

#include "causes/quote.h"
#include "objects/field.h"

namespace kverdict::causes::owner {
namespace {

using kube::Field;

constexpr absl::string_view kChecked = "HealthCheckSucceeded";
constexpr absl::string_view kRemediated = "OwnerRemediated";

absl::Time ReadCreation(const Field& root) {
  const Field field = root["metadata"]["creationTimestamp"];
  const std::optional<absl::Time> created = field.Time();
  if (!created) field.Fail("is missing");
  return created.value_or(absl::UnixEpoch());
}

bool IsInFlight(const Field& root) {
  const Field remediated = ConditionField(root, kRemediated);
  const absl::string_view status = remediated["status"].String();
  if (status == "False") return Unmasked(remediated["reason"]) == "MachineDeleting";
  return status == "True" && IsV1beta1(root);
}

}  // namespace

bool CarriesMark(const kube::Object& machine) {
  return ConditionOf(machine, kRemediated).is_false() && ConditionOf(machine, kChecked).is_false();
}

bool IsDeleting(const kube::Object& object) {
  return !object.json["metadata"]["deletionTimestamp"].text().empty();
}

bool HasControlPlaneLabel(const kube::Object& machine) {
  return machine.json["metadata"]["labels"]["cluster.x-k8s.io/control-plane"].type() !=
         kube::Json::Type::kNull;
}

absl::string_view ClusterNameOf(const kube::Object& machine) {
  return TextOf(machine.json["spec"]["clusterName"]);
}

Observed<std::optional<Target>> ReadOwnerOf(const kube::Object& machine) {
  return Observe(machine, [](const Field& root) -> std::optional<Target> {
    for (const Field& reference : root["metadata"]["ownerReferences"].Items()) {
      if (!reference["controller"].Bool()) continue;
      if (reference["kind"].String().empty()) reference["kind"].Fail("is missing");
      return ReadTarget(reference);
    }
    return std::nullopt;
  });
}

Peer ReadPeer(const kube::Object& machine, bool marked_by_check, bool for_control_plane) {
  Peer peer;
  peer.ref = &machine;
  peer.deleting = IsDeleting(machine);
  peer.deleting_since = TimeOf(machine.json["metadata"]["deletionTimestamp"]);
  peer.created = Observe(machine, ReadCreation);
  peer.carries_mark = CarriesMark(machine);
  peer.marked = peer.carries_mark || marked_by_check;

  kube::Reading reading(machine);
  const Field root = reading.root();
  peer.failed_check = ConditionField(root, kChecked)["status"].String() == "False";
  peer.remediated = ReadCondition(ConditionField(root, kRemediated).json());
  peer.requested = root["metadata"]["annotations"]["cluster.x-k8s.io/remediate-machine"].present();
  if (for_control_plane) {
    peer.record =
        Observe(machine, [](const Field& own) { return ReadRecord(own, kReplacesAnnotation); });
    peer.node = root["status"]["nodeRef"]["name"].String();
    for (size_t i = 0; i < kComponents.size(); ++i) {
      peer.components[i] = ReadCondition(ConditionField(root, kComponents[i]).json());
    }
  } else {
    peer.in_flight = peer.deleting && IsInFlight(root);
  }
  if (!reading.ok()) peer.gap = Unreadable(reading);
  return peer;
}

}  // namespace kverdict::causes::owner
