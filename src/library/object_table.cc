#include "library/object_table.h"

#include <utility>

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

std::optional<size_t> ObjectTable::Add(const Object& object) {
  if (HasRealName(object)) {
    const auto [entry, is_new] = by_identity_.try_emplace(IdentityOf(object), objects_.size());
    if (!is_new) return entry->second;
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
    const auto found = by_identity_.find(identity);
    if (found != by_identity_.end()) return {found->second};
  }
  const auto named = node ? nodes_by_name_.find(id.name) : nodes_by_name_.end();
  if (named == nodes_by_name_.end()) return {};
  return {named->second.begin(), named->second.end()};
}

void ObjectTable::Replace(size_t position, const Object& object) {
  const Identity before = IdentityOf(objects_[position]);
  objects_[position] = object;
  const Identity after = IdentityOf(object);
  if (before == after) return;
  by_identity_.erase(before);
  by_identity_.try_emplace(after, position);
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
         by_identity_.capacity() * (sizeof(Identity) + sizeof(size_t)) +
         nodes_by_name_.capacity() * (sizeof(absl::string_view) + sizeof(Positions));
}

}  // namespace kverdict::kube
