#pragma once

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "objects/doubt/doubts.h"
#include "objects/object.h"

namespace kverdict::kube {

// The objects of a dump, by kind, namespace and name. Lookups take logarithmic time, and return
// objects sorted by namespace, name and uid, whatever order the dump had. An empty namespace and
// `default` are the same one; for a kind that has no namespace, pass "".
//
// Besides the kinds that readers declare, it holds the metadata of every object outside
// the core group, for objects that refer to a kind by name.
class Index {
 public:
  // The objects must outlive the index.
  explicit Index(Objects objects, Doubts doubts = {});

  // What may be missing from the lookups below, or unreliable in them.
  const Doubts& doubts() const { return doubts_; }

  Objects All(const Kind& kind) const;
  Objects In(const Kind& kind, absl::string_view namespace_name) const;

  // More than one only for Nodes of different clusters. None for an empty or masked name.
  Objects Named(const Kind& kind, absl::string_view namespace_name, absl::string_view name) const;

  // The first of Named, or null.
  const Object* Find(const Kind& kind, absl::string_view namespace_name,
                     absl::string_view name) const;

 private:
  Doubts doubts_;
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, std::vector<const Object*>>
      by_kind_;
};

}  // namespace kverdict::kube
