#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "decisions/restrictions/core/amounts.h"
#include "decisions/restrictions/core/other_resources.h"
#include "kverdict/v1/restrictions.pb.h"

// A workload's live pods, which need not have the template's values. The views point into the
// request or the dump.
namespace kverdict::restrictions {

struct RunningContainer {
  absl::string_view name;
  v1::ContainerRole role = v1::CONTAINER_ROLE_ORDINARY;
  Values spec;                     // As written, so a limit may be 0.
  std::optional<Values> in_force;  // Unset if its status has no `resources`.
  std::map<absl::string_view, RequestAndLimit> other_resources;
  PerResource<bool> restarts_on_resize = {};
  bool running = false;
  bool last_ended_by_oom_kill = false;

  bool is_plain_init() const { return role == v1::CONTAINER_ROLE_INIT; }
  bool in_init_list() const { return is_plain_init() || role == v1::CONTAINER_ROLE_SIDECAR; }

  // Takes an entry of `requests` or `limits`, unless it is cpu or memory or is no quantity.
  void AddOther(absl::string_view resource, absl::string_view quantity, bool is_limit) {
    if (resource == KeyOf(kCpu) || resource == KeyOf(kMemory)) return;
    const absl::StatusOr<int64_t> count = ParseQuantity(quantity, Scale::kOne, AboveMax::kSaturate);
    if (!count.ok()) return;
    RequestAndLimit& pair = other_resources[resource];
    (is_limit ? pair.limit : pair.request) = *count;
  }
};

struct PendingResize {
  absl::string_view reason;
  absl::string_view message;
};

struct RunningPod {
  absl::string_view name;
  std::vector<RunningContainer> containers;  // Those of each list in the Pod's order.
  bool windows = false;
  bool pod_level_resources = false;
  std::optional<PendingResize> pending_resize;
  std::optional<absl::Time> start_time;
};

}  // namespace kverdict::restrictions
