#pragma once

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "kverdict/doubt.h"
#include "objects/index.h"

namespace kverdict::kube::mcm {

// The namespaces that hold machines but that no Shoot of the dump names as its own.
class UnclaimedMachines {
 public:
  UnclaimedMachines(const Index& index, const absl::flat_hash_set<absl::string_view>& claimed);

  // For a Shoot that names no namespace: why some of them may be its machines.
  std::optional<Doubt> DoubtFor(absl::string_view shoot_name) const;

 private:
  // By the Shoot in `shoot--PROJECT--SHOOT`; under "" if the namespace could be any Shoot's.
  absl::flat_hash_map<absl::string_view, absl::string_view> by_shoot_;
  absl::string_view first_;
};

}  // namespace kverdict::kube::mcm
