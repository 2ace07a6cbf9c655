#include "library/object_table.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "objects/kinds.h"

namespace kverdict::kube {

bool HasRealName(const Object& object) {
  return !object.name.empty() && !IsMasked(object.name) && !IsMasked(object.namespace_name);
}

ObjectId IdOf(const Object& object) {
  return {object.group, object.kind, object.namespace_name, object.name, object.uid};
}

// A dump may hold the Nodes of several clusters under the same names. Where the uids were stripped,
// the cluster and the instance that a Node names still show which is which.
ObjectTable::Identity ObjectTable::IdentityOf(const Object& object) {
  Identity identity = {object.group, object.kind, NamespaceOrDefault(object.namespace_name),
                       object.name};
  if (!IsNode(object.group, object.kind)) return identity;
  if (object.uid.empty()) {
    identity[4] = object.json["metadata"]["annotations"]["cluster.x-k8s.io/cluster-name"].text();
    identity[5] = object.json["spec"]["providerID"].text();
  } else {
    identity[4] = object.uid;
  }
  return identity;
}

std::optional<size_t> ObjectTable::Among(const Positions& positions,
                                         const Identity& identity) const {
  for (const size_t position : positions) {
    if (IdentityOf(objects_[position]) == identity) return position;
  }
  return std::nullopt;
}

std::optional<size_t> ObjectTable::Add(const Object& object) {
  if (HasRealName(object)) {
    const Identity identity = IdentityOf(object);
    Positions& positions = by_identity_[absl::HashOf(identity)];
    if (const std::optional<size_t> known = Among(positions, identity)) return known;
    positions.push_back(objects_.size());
    if (IsNode(object.group, object.kind)) nodes_by_name_[object.name].push_back(objects_.size());
  }
  objects_.push_back(object);
  return std::nullopt;
}

std::vector<size_t> ObjectTable::Find(const ObjectId& id) const {
  const bool node = IsNode(id.group, id.kind);
  Identity identity = {id.group, id.kind, NamespaceOrDefault(node ? "" : id.namespace_name),
                       id.name};
  if (node) identity[4] = id.uid;
  if (!node || !id.uid.empty()) {
    const auto found = by_identity_.find(absl::HashOf(identity));
    const auto known = found == by_identity_.end() ? std::nullopt : Among(found->second, identity);
    if (known) return {*known};
  }
  const auto named = node ? nodes_by_name_.find(id.name) : nodes_by_name_.end();
  if (named == nodes_by_name_.end()) return {};
  return {named->second.begin(), named->second.end()};
}

void ObjectTable::Replace(size_t position, const Object& object) {
  const Identity before = IdentityOf(objects_[position]);
  const Identity after = IdentityOf(object);
  objects_[position] = object;
  if (before == after) return;
  Positions& left = by_identity_[absl::HashOf(before)];
  left.erase(std::remove(left.begin(), left.end(), position), left.end());
  Positions& joined = by_identity_[absl::HashOf(after)];
  if (!Among(joined, after)) joined.push_back(position);
}

size_t ObjectTable::RemoveIf(absl::FunctionRef<bool(const Object&)> unwanted) {
  ObjectTable kept;
  size_t removed = 0;
  for (const Object& object : objects_) {
    if (unwanted(object)) {
      ++removed;
    } else {
      kept.Add(object);
    }
  }
  *this = std::move(kept);
  return removed;
}

size_t ObjectTable::bytes() const {
  return objects_.size() * sizeof(Object) +
         by_identity_.capacity() * (sizeof(size_t) + sizeof(Positions)) +
         nodes_by_name_.capacity() * (sizeof(absl::string_view) + sizeof(Positions));
}

}  // namespace kverdict::kube
