#include "decisions/restrictions/reader/resize/running_pods.h"

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/evaluation.h"
#include "decisions/restrictions/reader/fields.h"

namespace kverdict::kube::restrictions {
namespace {

namespace core = ::kverdict::restrictions;

// Calls `other` for each entry that is neither cpu nor memory.
template <typename Other>
core::Values ReadResources(const Field& resources, Other other) {
  core::Values values;
  for (const bool limits : {false, true}) {
    for (const auto& [name, quantity] : resources[limits ? "limits" : "requests"].Members()) {
      if (name != "cpu" && name != "memory") {
        other(name, quantity.json().text(), limits);
        continue;
      }
      const core::Resource resource = name == "cpu" ? core::kCpu : core::kMemory;
      values[limits ? LimitOf(resource) : RequestOf(resource)] = ReadCount(quantity, ScaleOf(name));
    }
  }
  return values;
}

core::RunningContainer ReadSpec(const Field& field, bool init) {
  core::RunningContainer container;
  container.name = field["name"].String();
  if (init) {
    container.role = field["restartPolicy"].String() == "Always" ? v1::CONTAINER_ROLE_SIDECAR
                                                                 : v1::CONTAINER_ROLE_INIT;
  }
  container.spec = ReadResources(
      field["resources"], [&](absl::string_view name, absl::string_view quantity, bool is_limit) {
        container.AddOther(name, quantity, is_limit);
      });
  for (const Field& policy : field["resizePolicy"].Items()) {
    for (const core::Resource resource : core::kResources) {
      if (policy["resourceName"].String() != KeyOf(resource)) continue;
      container.restarts_on_resize[resource] =
          policy["restartPolicy"].String() == "RestartContainer";
    }
  }
  return container;
}

void ReadStatus(const Field& status, core::RunningContainer& container) {
  container.running = status["state"]["running"].IsObject();
  container.last_ended_by_oom_kill =
      status["lastState"]["terminated"]["reason"].String() == "OOMKilled";
  if (const Field resources = status["resources"]; resources.IsObject()) {
    container.in_force =
        ReadResources(resources, [](absl::string_view, absl::string_view, bool) {});
  }
}

void ReadContainers(const Field& spec, const Field& status, RunningPod& pod) {
  absl::flat_hash_map<absl::string_view, size_t> positions;
  for (const bool init : {true, false}) {
    const Field list = spec[init ? "initContainers" : "containers"];
    for (const Field& field : list.Items()) {
      pod.containers.push_back(ReadSpec(field, init));
      positions.try_emplace(pod.containers.back().name, pod.containers.size() - 1);
    }
    if (pod.containers.size() > core::kMaxContainers) {
      list.Fail(absl::StrCat("there are ", pod.containers.size(), "; the limit is ",
                             core::kMaxContainers));
    }
    for (const Field& each : status[init ? "initContainerStatuses" : "containerStatuses"].Items()) {
      const auto found = positions.find(each["name"].String());
      if (found != positions.end()) ReadStatus(each, pod.containers[found->second]);
    }
  }
}

}  // namespace

RunningPod ReadRunningPod(Reading& pod) {
  const Field spec = pod.root()["spec"];
  const Field status = pod.root()["status"];
  RunningPod running;
  running.name = pod.object().name;
  running.windows = spec["os"]["name"].String() == "windows";
  running.pod_level_resources = spec["resources"].IsObject();
  running.start_time = status["startTime"].Time();
  const Field pending = status["conditions"].ItemWith("type", "PodResizePending");
  if (HasStatus(pending.json(), true)) {
    running.pending_resize =
        core::PendingResize{pending["reason"].String(), pending["message"].String()};
  }
  ReadContainers(spec, status, running);
  return running;
}

}  // namespace kverdict::kube::restrictions
