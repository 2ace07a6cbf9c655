// The user's kubectl, aimed at one cluster. It only reads.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "cli/input/buffer.h"
#include "cli/live/process.h"
#include "kverdict/objects.h"

namespace kverdict::cli {

// As kubectl takes it: `nodes`, `machines.cluster.x-k8s.io`.
std::string ResourceName(const ObjectKind& kind);

class Kubectl {
 public:
  // An empty value leaves the choice to kubectl.
  Kubectl(absl::string_view kubeconfig, absl::string_view context,
          absl::string_view request_timeout);

  struct Served {
    std::vector<ObjectKind> kinds;
    bool complete = false;  // False when some API group did not answer.
  };

  // The kinds that can be listed. Call it first: kubectl may ask the user to log in.
  absl::StatusOr<Served> Discover() const;

  // The namespace that kubectl would use.
  std::string DefaultNamespace() const;

  // As JSON; an empty namespace is all. PERMISSION_DENIED if the server answered, but not with the
  // list.
  absl::StatusOr<Buffer> List(const ObjectKind& kind, absl::string_view namespace_name) const;

 private:
  absl::StatusOr<Finished> Run(std::vector<std::string> arguments, Diagnostics diagnostics) const;

  std::vector<std::string> flags_;
};

}  // namespace kverdict::cli
