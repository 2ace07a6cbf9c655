#include "absl/strings/match.h"
#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "decisions/remediation/reader/health_check.h"
#include "objects/string_fields.h"
#include "values/time.h"

namespace kverdict::kube::remediation {
namespace {

constexpr absl::string_view kClusterFields = R"(
  spec{paused},
  status{conditions{type, status, lastTransitionTime}})";

constexpr absl::string_view kClusterApiMachineFields = R"(
  metadata{labels, ownerReferences{kind, controller},
           annotations{cluster.x-k8s.io/skip-remediation, cluster.x-k8s.io/paused,
                       cluster.x-k8s.io/remediate-machine}},
  spec{clusterName, providerID},
  status{nodeRef{name}, failureReason, failureMessage,
         conditions{type, status, reason, lastTransitionTime},
         v1beta2{conditions{type, status, lastTransitionTime}}})";

bool IsV1beta1(const Object& object) { return object.version != "v1beta2"; }

class ClusterApi final : public DialectReader {
 public:
  ClusterApi() : DialectReader(core::kClusterApi) {}

  std::vector<KindUse> Kinds() const override {
    return {{kCluster, kClusterFields}, {MachineKind(kClusterApiGroup), kClusterApiMachineFields}};
  }

  const Layout& LayoutOf(const Object& health_check) const override {
    return IsV1beta1(health_check) ? kV1beta1 : kV1beta2;
  }

  void ReadSettings(Reading& reading, HealthCheck& check) const override {
    ReadClusterName(reading.root()["spec"], check);
    AdmitTimers(reading.root(), LayoutOf(reading.object()));
  }

  bool IsExempt(const Field& metadata) const override {
    const Field annotations = metadata["annotations"];
    return annotations.Has("cluster.x-k8s.io/skip-remediation") ||
           annotations.Has(kPausedAnnotation);
  }

  bool Replaces(const Field& owner) const override {
    const absl::string_view kind = owner["kind"].String();
    return kind == "MachineSet" || absl::EndsWith(kind, "ControlPlane");
  }

  void ReadState(Reading& reading, v1::RemediationMachine& machine,
                 NodeReference& node) const override {
    const Field root = reading.root();
    const Field metadata = root["metadata"];
    const Field status = root["status"];
    // Unlike the keys that hold remediation back, these two do not count with the value `null`.
    machine.set_remediation_requested(
        metadata["annotations"]["cluster.x-k8s.io/remediate-machine"].present());
    machine.set_control_plane(metadata["labels"]["cluster.x-k8s.io/control-plane"].present());
    if (IsV1beta1(reading.object())) {
      machine.set_failed(HasString(status["failureReason"]) || HasString(status["failureMessage"]));
    }
    const Field remediated = ConditionOf(status, "OwnerRemediated");
    machine.set_owner_remediating(remediated.present() && !IsTrue(remediated));

    const absl::string_view reason = ConditionOf(status, "NodeHealthy")["reason"].String();
    node.reported_gone = reason == "NodeDeleted" || reason == "NodeNotFound";
  }

  void ReadStartupTimes(const Field& root, v1::RemediationMachine& machine) const override {
    if (const auto created = root["metadata"]["creationTimestamp"].Time()) {
      SetTimestamp(*created, *machine.mutable_create_time());
    }
    if (const auto ready = TrueSince(ConditionOf(root["status"], "InfrastructureReady"))) {
      SetTimestamp(*ready, *machine.mutable_infrastructure_ready_time());
    }
  }

  Field WatchedStatus(Reading& machine) const override {
    const Field status = machine.root()["status"];
    return IsV1beta1(machine.object()) ? status["v1beta2"] : status;
  }
};

}  // namespace

const DialectReader& ClusterApiDialect() {
  static const auto* const kDialect = new ClusterApi;
  return *kDialect;
}

}  // namespace kverdict::kube::remediation
