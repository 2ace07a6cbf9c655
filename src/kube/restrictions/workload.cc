#include "kube/restrictions/workload.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "values/errors.h"
#include "values/int_or_percent.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr IntOrPercent kQuarter{25, true};
constexpr IntOrPercent kNone{0, false};

Field ReplicasOf(const Field& workload, v1::WorkloadKind kind) {
  if (kind == v1::WORKLOAD_KIND_DAEMON_SET) return workload["status"]["desiredNumberScheduled"];
  const Field spec = workload["spec"];
  if (kind == v1::WORKLOAD_KIND_JOB) return spec["parallelism"];
  if (kind == v1::WORKLOAD_KIND_CRON_JOB) return spec["jobTemplate"]["spec"]["parallelism"];
  return spec["replicas"];
}

int32_t ReadMaxSurge(const Field& field, IntOrPercent surge, int32_t replicas) {
  if (field.present()) {
    surge = field.Check(ParseIntOrPercent(field.StringOrNumber())).value_or(kNone);
  }
  // The API server refuses it too, and "25" may as well mean 25% as 25 pods.
  if (field.type() == Json::Type::kString && !surge.percent) {
    field.Fail("is a string without %; write a count without quotes, or a percentage such as 25%");
  }
  if (surge.value < 0) field.Fail("is negative; write a count or a percentage such as 25%");
  return static_cast<int32_t>(std::min<int64_t>(surge.RoundedUp(replicas), replicas));
}

int32_t ReadSurge(const Field& spec, v1::WorkloadKind kind, int32_t replicas) {
  if (kind == v1::WORKLOAD_KIND_DEPLOYMENT) {
    const Field strategy = spec["strategy"];
    if (strategy["type"].String() == "Recreate") return 0;
    return ReadMaxSurge(strategy["rollingUpdate"]["maxSurge"], kQuarter, replicas);
  }
  if (kind == v1::WORKLOAD_KIND_DAEMON_SET) {
    return ReadMaxSurge(spec["updateStrategy"]["rollingUpdate"]["maxSurge"], kNone, replicas);
  }
  if (kind == v1::WORKLOAD_KIND_ROLLOUT) {
    const Field strategy = spec["strategy"];
    // Both of these keep the old pods until a full set of new ones runs.
    if (strategy["blueGreen"].IsObject() || strategy["canary"]["trafficRouting"].IsObject()) {
      return replicas;
    }
    return ReadMaxSurge(strategy["canary"]["maxSurge"], kQuarter, replicas);
  }
  return 0;
}

absl::Status CountActiveReplicaSets(const Subject& subject, const Field& status, Draft& draft) {
  int32_t active = 0;
  for (const Object* replica_set : subject.replica_sets) {
    Reading reading(*replica_set);
    const int32_t wanted = reading.root()["spec"]["replicas"].Int32().value_or(0);
    const int32_t running = reading.root()["status"]["replicas"].Int32().value_or(0);
    KVERDICT_RETURN_IF_ERROR(reading.status());
    if (wanted > 0 || running > 0) ++active;
  }
  // Pods of an older template show a rollout even when the dump has no ReplicaSets.
  if (status["replicas"].Int32().value_or(0) > status["updatedReplicas"].Int32().value_or(0)) {
    active = std::max(active, 2);
  }
  draft.request().set_active_replica_sets(active);
  return absl::OkStatus();
}

}  // namespace

Field TemplateOf(const Field& workload, v1::WorkloadKind kind) {
  const Field spec = workload["spec"];
  return kind == v1::WORKLOAD_KIND_CRON_JOB ? spec["jobTemplate"]["spec"]["template"]
                                            : spec["template"];
}

absl::Status ReadWorkload(const Subject& subject, const Field& workload, Draft& draft) {
  v1::ExplainRestrictionsRequest& request = draft.request();
  const v1::WorkloadKind kind = subject.type->typed;
  const Field spec = workload["spec"];
  for (const auto& [key, value] : workload["metadata"]["labels"].Members()) {
    (*request.mutable_labels())[std::string(key)] = std::string(value.String());
  }

  const Field replicas = ReplicasOf(workload, kind);
  request.set_replicas(replicas.Int32().value_or(kind == v1::WORKLOAD_KIND_DAEMON_SET ? 0 : 1));
  draft.sources().Note("replicas", *subject.workload, replicas);
  request.set_surge(ReadSurge(spec, kind, std::max(request.replicas(), 0)));

  if (kind == v1::WORKLOAD_KIND_STATEFUL_SET || kind == v1::WORKLOAD_KIND_DAEMON_SET) {
    request.set_on_delete(spec["updateStrategy"]["type"].String() == "OnDelete");
  }
  if (kind == v1::WORKLOAD_KIND_ROLLOUT && spec["workloadRef"].present()) {
    const Field containers = TemplateOf(workload, kind)["spec"]["containers"];
    if (containers.Items().empty()) {
      containers.Fail(
          "this Rollout takes its template from spec.workloadRef; target the workload named there");
    }
  }
  if (kind == v1::WORKLOAD_KIND_DEPLOYMENT || kind == v1::WORKLOAD_KIND_ROLLOUT) {
    return CountActiveReplicaSets(subject, workload["status"], draft);
  }
  return absl::OkStatus();
}

}  // namespace kverdict::kube::restrictions
