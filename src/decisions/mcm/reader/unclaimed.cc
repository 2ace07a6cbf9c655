#include "decisions/mcm/reader/unclaimed.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "decisions/mcm/reader/control_plane.h"
#include "values/text.h"

namespace kverdict::kube::mcm {

UnclaimedMachines::UnclaimedMachines(const Index& index,
                                     const absl::flat_hash_set<absl::string_view>& claimed) {
  for (const Kind& kind : {kMachines.kind, kMachineDeployments.kind}) {
    for (const Object* object : index.All(kind)) {
      const absl::string_view name = NamespaceOrDefault(object->namespace_name);
      if (claimed.contains(name) && !IsMasked(name)) continue;
      const std::vector<absl::string_view> parts = absl::StrSplit(name, absl::MaxSplits("--", 2));
      const bool telling = parts.size() == 3 && parts[0] == "shoot" && !IsMasked(parts[2]);
      by_shoot_.try_emplace(telling ? parts[2] : "", name);
      if (first_.empty()) first_ = name;
    }
  }
}

std::optional<Doubt> UnclaimedMachines::DoubtFor(absl::string_view shoot_name) const {
  absl::string_view place = shoot_name.empty() || IsMasked(shoot_name) ? first_ : "";
  for (const absl::string_view key : {absl::string_view(), shoot_name}) {
    if (const auto found = by_shoot_.find(key); found != by_shoot_.end()) place = found->second;
  }
  if (place.empty()) return std::nullopt;
  return Doubt{
      .reason = absl::StrCat("the Shoot lacks a usable status.technicalID, and the "
                             "machines in the namespace ",
                             Echo(place), " may be its own"),
      .remedy = "Export the Shoot again with its status, or add its Cluster from the seed."};
}

}  // namespace kverdict::kube::mcm
