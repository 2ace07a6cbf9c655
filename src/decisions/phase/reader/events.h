#pragma once

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "objects/index.h"
#include "objects/reader.h"

namespace kverdict::kube::phase {

inline constexpr KindUse kCoreEvents = {{"", "Event", "events"},
                                        "reason,involvedObject{kind,namespace,name,uid}"};
inline constexpr KindUse kNewerEvents = {{"events.k8s.io", "Event", "events"},
                                         "reason,regarding{kind,namespace,name,uid}"};

// The Machines that, by a dump's `MachineDeleted` Events, a health check has deleted.
class HealthCheckDeletions {
 public:
  explicit HealthCheckDeletions(const Index& index);

  bool Include(const Object& machine) const;

 private:
  void Add(const Object& event, absl::string_view reference_key);

  // By namespace and name. An empty uid stands for an Event that gives none.
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>,
                      absl::flat_hash_set<absl::string_view>>
      uids_;
};

}  // namespace kverdict::kube::phase
