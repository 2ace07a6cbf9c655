#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/remediation/reader/cluster.h"
#include "decisions/remediation/reader/health_check.h"
#include "decisions/remediation/reader/machine.h"
#include "decisions/remediation/reader/nodes.h"
#include "objects/index.h"
#include "objects/object.h"
#include "objects/selector.h"

namespace kverdict::kube::remediation {

// What the health checks of one API group and namespace share. Each part is worked out once,
// however many of them ask for it.
class Scope {
 public:
  // How many other health checks a finding names.
  static constexpr size_t kNamedWatchers = 5;

  Scope(const Index& index, const NodeDirectory& nodes, NodeConditions& node_conditions,
        absl::string_view group, absl::string_view namespace_name);

  bool Holds(const Object& object) const {
    return object.group == group_ && NamespaceOrDefault(object.namespace_name) == namespace_name_;
  }

  // The health check's Cluster. Null if the dump lacks it.
  const absl::StatusOr<Cluster>* ClusterOf(const HealthCheck& check);
  const ClusterNodes& NodesOf(const HealthCheck& check);

  // An error if some Machine's labels cannot be read, as the check might select it.
  absl::StatusOr<std::vector<const Object*>> MachinesOf(const HealthCheck& check) const;

  // The valid health checks without a paused annotation that select it. Only the first by name:
  // enough for any of them to name kNamedWatchers others, and to tell that there are more.
  Objects WatchersOf(const Object& machine);

  NodeConditions& node_conditions() { return node_conditions_; }

  // Why health checks got no answer, by what they ask of the evidence. Such an error is short
  // however many Machines were read for it, so they must not be read again for each.
  absl::flat_hash_map<std::string, absl::Status>& refusals() { return refusals_; }

 private:
  using Watchers = absl::flat_hash_map<const Object*, absl::InlinedVector<const Object*, 2>>;

  Watchers FindWatchers() const;

  const Index& index_;
  const NodeDirectory& directory_;
  NodeConditions& node_conditions_;
  absl::string_view group_;
  absl::string_view namespace_name_;
  LabelIndex machines_;
  // By the Machine's `spec.clusterName`; under "" if it could be any cluster's.
  absl::flat_hash_map<absl::string_view, absl::Status> unreadable_labels_;
  absl::node_hash_map<absl::string_view, absl::StatusOr<Cluster>> clusters_;
  absl::node_hash_map<absl::string_view, ClusterNodes> nodes_;
  std::optional<Watchers> watchers_;
  absl::flat_hash_map<std::string, absl::Status> refusals_;
};

}  // namespace kverdict::kube::remediation
