#include "objects/parse/merge_patch.h"

#include <vector>

namespace kverdict::kube {

Json MergePatch(const Json& target, const Json& patch, Arena& arena) {
  if (patch.type() != Json::Type::kObject) return patch;
  absl::Span<const Json> old;
  if (target.type() == Json::Type::kObject) old = target.children();
  std::vector<Json> members;
  members.reserve(old.size() + patch.children().size());
  // Both are sorted by key.
  for (const Json& change : patch.children()) {
    for (; !old.empty() && old.front().key() < change.key(); old.remove_prefix(1)) {
      members.push_back(old.front());
    }
    Json before;
    if (!old.empty() && old.front().key() == change.key()) {
      before = old.front();
      old.remove_prefix(1);
    }
    if (change.type() == Json::Type::kNull) continue;
    members.push_back(MergePatch(before, change, arena).WithKey(change.key()));
  }
  members.insert(members.end(), old.begin(), old.end());
  return {Json::Type::kObject, arena.CopyAll<Json>(members)};
}

}  // namespace kverdict::kube
