// What the rules of a drain go by. Views and pointers live as long as the dump and its reader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "objects/object.h"

namespace kverdict::causes::drain {

// The most Pods, budgets or volumes that one finding names.
inline constexpr size_t kMaxNamed = 5;

// Evidence that is missing or cannot be relied on. It is reported only if a rule needed it.
struct Gap {
  const kube::Kind* kind = nullptr;
  std::string clause;  // "the input has no DaemonSet"
};

// A PodDisruptionBudget. Its numbers are those of its status.
struct Budget {
  const kube::Object* object = nullptr;
  absl::string_view min_available;
  absl::string_view max_unavailable;
  bool always_allows_unready = false;

  bool has_status = false;
  bool status_lags = false;  // It is of an earlier generation.
  std::optional<absl::string_view> sync_failure;
  size_t unconfirmed_evictions = 0;
  int32_t allowed = 0;
  int32_t healthy = 0;
  int32_t desired = 0;
  int32_t expected = 0;
};

// The budgets that cover a Pod.
struct Cover {
  std::vector<const Budget*> budgets;  // At most kMaxNamed.
  const Gap* unreadable = nullptr;     // Another does or may, and cannot be read.
};

enum class Behavior : uint8_t { kDrain, kSkip, kAwait };

// How a Pod leaves its Node.
struct Treatment {
  Behavior behavior = Behavior::kDrain;
  int32_t order = 0;
  const kube::Object* rule = nullptr;  // The MachineDrainRule that says so, if one does.
  std::optional<Gap> unknown = {};     // If set, the rest means nothing.
};

struct Pod {
  const kube::Object* object = nullptr;
  std::string name;  // `namespace/name`
  absl::string_view phase;
  bool ready = false;
  std::optional<absl::Time> grace_ends;  // Its `deletionTimestamp`.
  std::vector<absl::string_view> finalizers;
  std::vector<absl::string_view> claims;
  bool mirror = false;

  bool of_daemon_set = false;
  std::optional<Gap> daemon_set_unseen;  // That DaemonSet is only taken to exist.

  // Cluster API's own. On OpenShift they keep their defaults.
  absl::string_view drain_label;
  Treatment by_rule;

  const kube::Object* terminating_namespace = nullptr;
  Cover cover;
  std::optional<Gap> refusal_unseen;  // A further budget, or its Namespace, may be missing.

  bool finished() const { return phase == "Succeeded" || phase == "Failed"; }
};

// A volume that is attached to the Node.
struct Volume {
  absl::string_view name;  // Its PersistentVolume's, or else as the Node or attachment has it.
  const kube::Object* object = nullptr;
  const kube::Object* attachment = nullptr;
  absl::string_view detach_error;
  absl::string_view claim_namespace;
  absl::string_view claim;  // Empty if there is none, or the PersistentVolume is not found.
};

struct Timeout {
  absl::Duration length;  // Zero: none.
  std::optional<absl::Time> start;

  bool set() const { return length > absl::ZeroDuration(); }
  std::optional<absl::Time> end() const {
    return set() && start ? std::optional(*start + length) : std::nullopt;
  }
};

enum class Step : uint8_t { kDrain, kDetach };

// One step of one Machine's deletion.
struct Facts {
  Step step = Step::kDrain;
  absl::Time now;
  Timeout timeout;
  absl::string_view excluding_annotation;       // Its key, if the Machine has it.
  const kube::Object* going_cluster = nullptr;  // The Cluster or control plane, if being deleted.

  absl::string_view node_name;
  const kube::Object* node = nullptr;  // Null if it is not in the dump.
  bool node_gone = false;
  bool node_unreachable = false;
  bool several_clusters = false;  // Their Pods cannot be told apart.
  bool has_pods = false;          // Readable or not.

  // OpenShift's own: another control plane Node, if this is an uncordoned one.
  const kube::Object* cordoned_peer = nullptr;

  std::vector<Pod> pods;  // The readable ones, in the order of `name`.
  std::vector<Volume> volumes;
  std::vector<Gap> gaps;      // These matter whatever the Pods are.
  std::vector<Gap> pod_gaps;  // Pods may be missing, or be treated otherwise.
};

}  // namespace kverdict::causes::drain
