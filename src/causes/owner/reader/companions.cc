#include "causes/owner/reader/companions.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "causes/owner/reader/machine.h"
#include "causes/quote.h"
#include "objects/field.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::owner {
namespace {

using kube::Field;

constexpr absl::Duration kDefaultHealthyPeriod = absl::Hours(1);

Field Annotation(const Field& root, absl::string_view key) {
  return root["metadata"]["annotations"][key];
}

// An object without this part is a manifest or was trimmed, so a field that it lacks is not false.
Field Required(const Field& part) {
  if (!part.present()) part.Fail("is missing");
  return part;
}

bool IsProvisioned(const Field& root) {
  Required(root["spec"]);
  const Field status = Required(root["status"]);
  return IsV1beta1(root) ? status["infrastructureReady"].Bool()
                         : status["initialization"]["infrastructureProvisioned"].Bool();
}

bool HasEndpoint(const Field& root) {
  const Field endpoint = root["spec"]["controlPlaneEndpoint"];
  return !endpoint["host"].String().empty() && endpoint["port"].Int32().value_or(0) != 0;
}

Topology ReadTopology(const Field& root) {
  const absl::string_view version = Unmasked(root["spec"]["topology"]["version"]);
  if (version.empty()) return {};
  return {.version = version,
          .upgrade_step =
              Unmasked(Annotation(root, "topology.internal.cluster.x-k8s.io/upgrade-step"))};
}

std::optional<Semver> ReadVersion(const Field& field) {
  const absl::string_view text = Unmasked(field);
  return text.empty() ? std::nullopt : field.Check(ParseSemver(text));
}

ReportedVersions ReadReported(const Field& status, const Semver& wanted) {
  std::vector<Field> fields = status["versions"].Items();
  if (fields.empty()) fields.push_back(status);
  ReportedVersions reported;
  for (const Field& field : fields) {
    const std::optional<Semver> version = ReadVersion(field["version"]);
    if (!version) continue;
    reported.any = true;
    if (reported.outdated.empty() && IsUpgrade(*version, wanted)) reported.outdated = version->text;
  }
  return reported;
}

bool IsInitialized(const Field& root) {
  const Field status = Required(root["status"]);
  return IsV1beta1(root) ? status["initialized"].Bool()
                         : status["initialization"]["controlPlaneInitialized"].Bool();
}

bool HasExternalEtcd(const Field& root) {
  const Field external =
      root["spec"]["kubeadmConfigSpec"]["clusterConfiguration"]["etcd"]["external"];
  return external.IsObject() && !external.json().children().empty();
}

EtcdAndComponents ReadHealth(const Field& root) {
  const auto read = [&root](absl::string_view type) {
    const Field condition = ConditionField(root, type);
    if (condition["status"].String() != "True") Unmasked(condition["reason"]);
    return ReadCondition(condition.json());
  };
  return {.etcd = read("EtcdClusterHealthy"), .components = read("ControlPlaneComponentsHealthy")};
}

absl::Duration ReadGoDuration(const Field& field, absl::Duration unset) {
  return field.present() ? field.Check(ParseGoDuration(field.String())).value_or(unset) : unset;
}

absl::Duration ReadSeconds(const Field& field, absl::Duration unset) {
  const std::optional<int32_t> seconds = field.Int32();
  return seconds ? absl::Seconds(*seconds) : unset;
}

RetryLimits ReadRetryLimits(const Field& root) {
  if (IsV1beta1(root)) {
    const Field settings = root["spec"]["remediationStrategy"];
    return {.max_retry = settings["maxRetry"].Int32(),
            .retry_period = ReadGoDuration(settings["retryPeriod"], absl::ZeroDuration()),
            .healthy_period = ReadGoDuration(settings["minHealthyPeriod"], kDefaultHealthyPeriod)};
  }
  const Field settings = root["spec"]["remediation"];
  return {
      .max_retry = settings["maxRetry"].Int32(),
      .retry_period = ReadSeconds(settings["retryPeriodSeconds"], absl::ZeroDuration()),
      .healthy_period = ReadSeconds(settings["minHealthyPeriodSeconds"], kDefaultHealthyPeriod)};
}

absl::string_view ReadRevision(const Field& root) {
  return Unmasked(Annotation(root, "machinedeployment.clusters.x-k8s.io/revision"));
}

InFlightLimit ReadLimit(const Field& root) {
  InFlightLimit limit;
  limit.v1beta1 = IsV1beta1(root);
  const Field spec = root["spec"];
  const Field setting = (limit.v1beta1 ? spec["strategy"] : spec)["remediation"]["maxInFlight"];
  if (!setting.present()) return limit;
  limit.max_in_flight = setting.Check(ParseIntOrPercent(setting.StringOrNumber()));
  if (!limit.max_in_flight || !limit.max_in_flight->percent) return limit;
  limit.replicas = spec["replicas"].Int32().value_or(1);
  if (limit.replicas < 0) spec["replicas"].Fail("is negative");
  return limit;
}

}  // namespace

Cluster ReadCluster(const kube::Object& cluster) {
  return {
      .ref = &cluster,
      .paused = Observe(cluster, [](const Field& root) { return root["spec"]["paused"].Bool(); }),
      .provisioned = Observe(cluster, IsProvisioned),
      .has_endpoint = Observe(cluster, HasEndpoint),
      .topology = Observe(cluster, ReadTopology)};
}

Observed<Target> ReadControlPlaneRef(const kube::Object& cluster) {
  return Observe(cluster, [](const Field& root) {
    return ReadTarget(Required(root["spec"])["controlPlaneRef"]);
  });
}

ControlPlaneVersions ReadControlPlaneVersions(const kube::Index& index,
                                              const kube::Object& cluster) {
  ControlPlaneVersions versions;
  const Observed<Target> target = ReadControlPlaneRef(cluster);
  versions.wanted.gap = target.gap;
  if (target.value.kind.name.empty()) return versions;
  versions.ref = index.Find(target.value.kind, cluster.namespace_name, target.value.name);
  if (versions.ref == nullptr) {
    versions.wanted.gap = Missing(target.value, cluster.namespace_name);
    return versions;
  }
  versions.wanted = Observe(*versions.ref,
                            [](const Field& root) { return ReadVersion(root["spec"]["version"]); });
  if (!versions.wanted.value) return versions;
  const Semver wanted = *versions.wanted.value;
  versions.reported = Observe(
      *versions.ref, [&wanted](const Field& root) { return ReadReported(root["status"], wanted); });
  return versions;
}

Owner ReadOwner(const kube::Object& owner, bool supported) {
  Owner facts;
  facts.ref = &owner;
  facts.deleting = IsDeleting(owner);
  kube::Reading reading(owner);
  facts.paused = reading.root()["metadata"]["annotations"].Has(kPausedAnnotation);
  if (supported) facts.replicas = reading.root()["status"]["replicas"].Int32().value_or(0);
  if (!reading.ok()) facts.gap = Unreadable(reading);
  return facts;
}

ControlPlane ReadControlPlane(const kube::Object& control_plane) {
  const auto version = [](const Field& root) {
    return Unmasked(Required(root["spec"]["version"]));
  };
  const auto record = [](const Field& root) { return ReadRecord(root, kInProgressAnnotation); };
  return {.version = Observe(control_plane, version),
          .initialized = Observe(control_plane, IsInitialized),
          .external_etcd = Observe(control_plane, HasExternalEtcd),
          .health = Observe(control_plane, ReadHealth),
          .record = Observe(control_plane, record),
          .retries = Observe(control_plane, ReadRetryLimits)};
}

MachineSet ReadMachineSet(const kube::Object& set) {
  MachineSet facts;
  facts.revision = Observe(set, ReadRevision);
  facts.version = Observe(set, [](const Field& root) {
    return ReadVersion(root["spec"]["template"]["spec"]["version"]);
  });
  const Observed<Target> bootstrap = ReadBootstrapRef(set);
  if (!facts.version.gap) facts.version.gap = bootstrap.gap;
  facts.joins_with_kubeadm =
      IsSameKind(bootstrap.value.kind, {"bootstrap.cluster.x-k8s.io", "KubeadmConfigTemplate"});
  return facts;
}

Observed<std::optional<absl::string_view>> ReadDeploymentName(const kube::Object& set) {
  return Observe(set, [](const Field& root) -> std::optional<absl::string_view> {
    const Field label = root["metadata"]["labels"]["cluster.x-k8s.io/deployment-name"];
    if (!label.present()) return std::nullopt;
    return label.String();
  });
}

Observed<Target> ReadBootstrapRef(const kube::Object& set) {
  return Observe(set, [](const Field& root) {
    return ReadTarget(root["spec"]["template"]["spec"]["bootstrap"]["configRef"]);
  });
}

Observed<std::optional<SkippedChecks>> ReadSkippedChecks(const kube::Object& object) {
  return Observe(object, [](const Field& root) -> std::optional<SkippedChecks> {
    const absl::string_view list =
        Unmasked(Annotation(root, "machineset.cluster.x-k8s.io/skip-preflight-checks"));
    if (list.empty()) return std::nullopt;
    SkippedChecks skipped;
    for (const absl::string_view entry : absl::StrSplit(list, ',')) {
      const absl::string_view name = absl::StripAsciiWhitespace(entry);
      const auto skip = [name](absl::string_view check, bool& flag) {
        if (name == check || name == "All") flag = true;
      };
      skip("ControlPlaneIsStable", skipped.stable);
      skip("KubernetesVersionSkew", skipped.kubernetes_skew);
      skip("KubeadmVersionSkew", skipped.kubeadm_skew);
      skip("ControlPlaneVersionSkew", skipped.control_plane_skew);
    }
    return skipped;
  });
}

Deployment ReadDeployment(const kube::Object& deployment) {
  return {.ref = &deployment,
          .revision = Observe(deployment, ReadRevision),
          .limit = Observe(deployment, ReadLimit)};
}

}  // namespace kverdict::causes::owner
