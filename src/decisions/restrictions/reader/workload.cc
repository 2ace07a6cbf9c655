#include "decisions/restrictions/reader/workload.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "values/errors.h"
#include "values/int_or_percent.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr IntOrPercent kQuarter{25, true};
constexpr IntOrPercent kNone{0, false};
constexpr IntOrPercent kOne{1, false};

Field ReplicasOf(const Field& workload, v1::WorkloadKind kind) {
  if (kind == v1::WORKLOAD_KIND_DAEMON_SET) return workload["status"]["desiredNumberScheduled"];
  const Field spec = workload["spec"];
  if (kind == v1::WORKLOAD_KIND_JOB) return spec["parallelism"];
  if (kind == v1::WORKLOAD_KIND_CRON_JOB) return spec["jobTemplate"]["spec"]["parallelism"];
  return spec["replicas"];
}

// How a new template reaches the pods.
struct Pace {
  int32_t surge = 0;
  int32_t max_unavailable = 0;
};

IntOrPercent ReadPodCount(const Field& field, IntOrPercent count) {
  if (field.present()) {
    count = field.Check(ParseIntOrPercent(field.StringOrNumber())).value_or(kNone);
  }
  // The API server refuses it too, and "25" may as well mean 25% as 25 pods.
  if (field.type() == Json::Type::kString && !count.percent) {
    field.Fail("is a string without %; write a count without quotes, or a percentage such as 25%");
  }
  if (count.value < 0) field.Fail("is negative; write a count or a percentage such as 25%");
  return count;
}

int32_t AtMost(int64_t count, int32_t replicas) {
  return static_cast<int32_t>(std::min<int64_t>(count, replicas));
}

Pace ReadRollingUpdate(const Field& update, int32_t replicas) {
  return {AtMost(ReadPodCount(update["maxSurge"], kQuarter).RoundedUp(replicas), replicas),
          AtMost(ReadPodCount(update["maxUnavailable"], kQuarter).RoundedDown(replicas), replicas)};
}

Pace ReadPace(const Field& spec, v1::WorkloadKind kind, int32_t replicas) {
  if (kind == v1::WORKLOAD_KIND_DEPLOYMENT) {
    const Field strategy = spec["strategy"];
    if (strategy["type"].String() == "Recreate") return {0, replicas};
    return ReadRollingUpdate(strategy["rollingUpdate"], replicas);
  }
  if (kind == v1::WORKLOAD_KIND_DAEMON_SET) {
    const Field update = spec["updateStrategy"]["rollingUpdate"];
    const int64_t surge = ReadPodCount(update["maxSurge"], kNone).RoundedUp(replicas);
    const int64_t unavailable = ReadPodCount(update["maxUnavailable"], kOne).RoundedUp(replicas);
    return {AtMost(surge, replicas), surge > 0 ? 0 : AtMost(unavailable, replicas)};
  }
  if (kind == v1::WORKLOAD_KIND_ROLLOUT) {
    const Field strategy = spec["strategy"];
    // Both of these keep the old pods until a full set of new ones runs.
    if (strategy["blueGreen"].IsObject() || strategy["canary"]["trafficRouting"].IsObject()) {
      return {replicas, 0};
    }
    return ReadRollingUpdate(strategy["canary"], replicas);
  }
  return {0, 1};
}

// Pods of an older template show a rollout even when the dump has no ReplicaSets.
bool HasOlderPods(const Field& status) {
  return status["replicas"].Int32().value_or(0) > status["updatedReplicas"].Int32().value_or(0);
}

// A Rollout with `workloadRef` runs the Deployment's template, so its pods count as the
// Deployment's.
absl::Status AddRollout(const Object& rollout, v1::ExplainRestrictionsRequest& request) {
  Reading reading(rollout);
  const Field spec = reading.root()["spec"];
  const int32_t replicas = spec["replicas"].Int32().value_or(1);
  if (replicas < 0) spec["replicas"].Fail("is negative; give 0 or more");
  const Pace pace = ReadPace(spec, v1::WORKLOAD_KIND_ROLLOUT, std::max(replicas, 0));
  if (HasOlderPods(reading.root()["status"])) {
    request.set_active_replica_sets(std::max(request.active_replica_sets(), 2));
  }
  const bool paused = spec["paused"].Bool();
  if (!reading.ok() || request.replicas() < 0) return reading.status();
  constexpr int32_t kMost = std::numeric_limits<int32_t>::max();
  request.set_paused(paused || (request.paused() && request.replicas() > 0));
  request.set_replicas(AtMost(int64_t{request.replicas()} + replicas, kMost));
  request.set_surge(AtMost(int64_t{request.surge()} + pace.surge, kMost));
  request.set_max_unavailable(
      AtMost(int64_t{request.max_unavailable()} + pace.max_unavailable, kMost));
  return absl::OkStatus();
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
  if (HasOlderPods(status)) active = std::max(active, 2);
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
  const Pace pace = ReadPace(spec, kind, std::max(request.replicas(), 0));
  request.set_surge(pace.surge);
  request.set_max_unavailable(pace.max_unavailable);
  if (kind == v1::WORKLOAD_KIND_STATEFUL_SET) {
    const Field partition = spec["updateStrategy"]["rollingUpdate"]["partition"];
    request.set_partition(partition.Int32().value_or(0));
    draft.sources().Note("partition", *subject.workload, partition);
  }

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
    request.set_paused(spec["paused"].Bool());
    KVERDICT_RETURN_IF_ERROR(CountActiveReplicaSets(subject, workload["status"], draft));
  }
  for (const Object* rollout : subject.rollouts)
    KVERDICT_RETURN_IF_ERROR(AddRollout(*rollout, request));
  return absl::OkStatus();
}

}  // namespace kverdict::kube::restrictions
