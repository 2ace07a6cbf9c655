// Reads a typed request's running pods.

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/facts/read.h"
#include "decisions/restrictions/core/pods/running_pod.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

using Names = absl::flat_hash_set<absl::string_view>;

absl::Status CheckName(absl::string_view name, Names& earlier) {
  if (name.empty()) return InvalidField("name", "required; give the name");
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("name", name));
  if (earlier.insert(name).second) return absl::OkStatus();
  return InvalidField("name", absl::StrCat(Quoted(name), " is repeated; give each once"));
}

absl::Status ReadResourceList(const google::protobuf::Map<std::string, std::string>& list,
                              bool limits, RunningContainer& out) {
  for (const Resource resource : kResources) {
    const auto found = list.find(KeyOf(resource));
    if (found == list.end()) continue;
    KVERDICT_RETURN_IF_ERROR(
        ReadQuantity(KeyOf(resource), found->second, ScaleOf(resource),
                     out.spec[limits ? LimitOf(resource) : RequestOf(resource)]));
  }
  for (const auto& entry : list) out.AddOther(entry.first, entry.second, limits);
  return absl::OkStatus();
}

absl::Status ReadContainer(const v1::WorkloadPod::Container& facts, RunningContainer& out) {
  if (!v1::ContainerRole_IsValid(facts.role())) {
    return BadEnum("role", facts.role(), "CONTAINER_ROLE_ORDINARY, _INIT or _SIDECAR");
  }
  out.name = facts.name();
  out.role = facts.role();
  out.running = facts.running();
  out.restarts_on_resize = {facts.restarts_for_cpu(), facts.restarts_for_memory()};
  KVERDICT_RETURN_IF_ERROR(
      Under("resources.requests", ReadResourceList(facts.resources().requests(), false, out)));
  KVERDICT_RETURN_IF_ERROR(
      Under("resources.limits", ReadResourceList(facts.resources().limits(), true, out)));
  if (!facts.has_in_force()) return absl::OkStatus();
  return Under("in_force", ReadValues(facts.in_force(), out.in_force.emplace()));
}

absl::Status ReadPod(const v1::WorkloadPod& facts, RunningPod& out) {
  if (facts.containers_size() > kMaxContainers) {
    return InvalidField("containers", absl::StrCat("there are ", facts.containers_size(),
                                                   "; the limit is ", kMaxContainers));
  }
  out.name = facts.name();
  out.windows = facts.windows();
  out.pod_level_resources = facts.pod_level_resources();
  if (facts.has_pending_resize()) {
    out.pending_resize =
        PendingResize{facts.pending_resize().reason(), facts.pending_resize().message()};
  }
  Names names;
  return ReadEach("containers", facts.containers(), [&](const v1::WorkloadPod::Container& each) {
    KVERDICT_RETURN_IF_ERROR(CheckName(each.name(), names));
    return ReadContainer(each, out.containers.emplace_back());
  });
}

}  // namespace

absl::Status ReadPods(Evaluation& run) {
  Names names;
  KVERDICT_RETURN_IF_ERROR(ReadEach("pods", run.request.pods(), [&](const v1::WorkloadPod& each) {
    KVERDICT_RETURN_IF_ERROR(CheckName(each.name(), names));
    return ReadPod(each, run.own_pods.emplace_back());
  }));
  std::ranges::sort(run.own_pods, {}, &RunningPod::name);
  run.pods = run.own_pods;
  return absl::OkStatus();
}

}  // namespace kverdict::restrictions
