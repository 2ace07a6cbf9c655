// The user's kubectl, or else their oc, aimed at one cluster. It only reads.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "input/buffer.h"
#include "kverdict/objects.h"
#include "live/cluster_options.h"
#include "live/process.h"

namespace kverdict::cli {

// As kubectl takes it: `nodes`, `machines.cluster.x-k8s.io`.
std::string ResourceName(const ObjectKind& kind);

// Narrows a list, in kubectl's notation. Empty: all.
struct ListFilter {
  std::string fields = {};
  std::string labels = {};
};

class Kubectl {
 public:
  static Kubectl ForCluster(const ClusterOptions& options);
  // Takes none of the flags that choose a cluster, an identity or what to trust: those were given
  // for the other cluster.
  static Kubectl ForWorkloadCluster(const ClusterOptions& options, const std::string& kubeconfig);

  struct Served {
    std::vector<ObjectKind> kinds;
    bool complete = false;  // False when some API group did not answer.
  };

  // The kinds that can be listed. Call it first: kubectl may ask the user to log in.
  absl::StatusOr<Served> Discover() const;

  // The namespace that kubectl would use.
  std::string DefaultNamespace() const;

  // The cluster of its context. Empty if there is none, as inside a Pod.
  std::string ClusterName() const;

  // As JSON; an empty namespace is all. PERMISSION_DENIED if the server answered, but not with the
  // list.
  absl::StatusOr<Buffer> List(const ObjectKind& kind, absl::string_view namespace_name,
                              const ListFilter& filter = {}) const;

 private:
  Kubectl();

  // An empty value leaves the choice to kubectl.
  void AddFlag(absl::string_view name, absl::string_view value);
  std::string OfContext(absl::string_view field) const;
  absl::StatusOr<Finished> Run(std::vector<std::string> arguments, Diagnostics diagnostics) const;

  std::string program_;
  std::vector<std::string> flags_;
};

}  // namespace kverdict::cli
