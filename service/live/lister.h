#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "input/files.h"
#include "kverdict/objects.h"
#include "live/kubectl.h"
#include "objects/object.h"
#include "terminal/progress.h"
#include "values/finding.h"

namespace kverdict::cli {

// Lists the objects of one cluster. A kind that it does not serve has none, and one that it
// refuses is a warning and a doubt. An empty namespace is all of them.
class Lister {
 public:
  // `cluster_name` is for messages: "the cluster".
  Lister(Kubectl kubectl, std::string cluster_name, Progress& progress, Findings& warnings);

  // Comes first.
  absl::Status Discover();

  // From here on, any other failure of a list counts as a refusal too, and so is no error.
  void TolerateFailures() { tolerant_ = true; }

  // Whether the list was had.
  absl::StatusOr<bool> List(const kube::Kind& wanted, absl::string_view namespace_name,
                            ObjectSet& into, const ListFilter& filter = {});

  // Does nothing if it has tried that list before, into whatever set.
  absl::Status ListOnce(const kube::Kind& wanted, absl::string_view namespace_name,
                        ObjectSet& into);

  // Says why objects are missing, and doubts their kind.
  void GiveUp(const kube::Kind& kind, absl::string_view namespace_name, absl::string_view resource,
              const absl::Status& why, ObjectSet& into);

  const Kubectl& kubectl() const { return kubectl_; }

 private:
  const ObjectKind* Served(const kube::Kind& wanted) const;
  std::optional<std::string> ListApiServices() const;
  bool MayBeDown(absl::string_view group) const;
  absl::Status Fetch(const ObjectKind& kind, absl::string_view namespace_name,
                     const ListFilter& filter, ObjectSet& into);

  Kubectl kubectl_;
  std::string cluster_name_;
  Progress& progress_;
  Findings& warnings_;
  InputBudget budget_;
  std::vector<ObjectKind> served_;
  bool discovery_failed_ = false;
  bool tolerant_ = false;
  std::optional<std::string> registered_;  // The APIServices as JSON, if they could be listed.
  std::map<std::pair<const ObjectKind*, std::string>, bool> listed_;  // Whether it worked.
};

}  // namespace kverdict::cli
