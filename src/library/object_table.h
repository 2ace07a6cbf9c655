#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "kverdict/objects.h"
#include "objects/object.h"

namespace kverdict::kube {

// Without one, nothing shows that two objects are the same.
bool HasRealName(const Object& object);

// Objects in the order in which they came, each once. A copy shares their content.
class ObjectTable {
 public:
  const std::deque<Object>& all() const { return objects_; }

  // Adds the object, unless a copy of it is there. Then it returns that one's position.
  std::optional<size_t> Add(const Object& object);

  // The positions of what `id` may mean. Its uid only chooses among Nodes that share a name.
  std::vector<size_t> Find(const ObjectId& id) const;

  // `object` has the same kind, namespace and name.
  void Replace(size_t position, const Object& object);

  size_t RemoveIf(absl::FunctionRef<bool(const Object&)> unwanted);

  size_t bytes() const;

 private:
  // Group, kind, namespace, name, and two values that tell Nodes of one name apart.
  using Identity = std::array<absl::string_view, 6>;
  using Positions = absl::InlinedVector<size_t, 1>;

  static Identity IdentityOf(const Object& object);
  std::optional<size_t> Among(const Positions& positions, const Identity& identity) const;

  std::deque<Object> objects_;
  // By the identity's hash: a table of the identities themselves is three times as large, and
  // reads all names again whenever it grows.
  absl::flat_hash_map<size_t, Positions> by_identity_;
  absl::flat_hash_map<absl::string_view, Positions> nodes_by_name_;
};

ObjectId IdOf(const Object& object);

}  // namespace kverdict::kube
