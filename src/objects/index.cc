#include "objects/index.h"

#include <algorithm>
#include <tuple>

namespace kverdict::kube {
namespace {

absl::string_view NamespaceOf(const Object* object) {
  return NamespaceOrDefault(object->namespace_name);
}

template <typename Key>
Objects EqualRange(Objects sorted, absl::string_view value, Key key) {
  const auto range = std::ranges::equal_range(sorted, value, std::less<>(), key);
  return {range.data(), range.size()};
}

}  // namespace

Index::Index(Objects objects, Doubts doubts) : doubts_(std::move(doubts)) {
  for (const Object* object : objects) by_kind_[{object->group, object->kind}].push_back(object);
  for (auto& [kind, of_kind] : by_kind_) {
    std::stable_sort(of_kind.begin(), of_kind.end(), [](const Object* a, const Object* b) {
      return std::make_tuple(NamespaceOf(a), a->name, a->uid) <
             std::make_tuple(NamespaceOf(b), b->name, b->uid);
    });
  }
}

Objects Index::All(const Kind& kind) const {
  const auto found = by_kind_.find(std::make_pair(kind.group, kind.name));
  return found == by_kind_.end() ? Objects() : Objects(found->second);
}

Objects Index::In(const Kind& kind, absl::string_view namespace_name) const {
  return EqualRange(All(kind), NamespaceOrDefault(namespace_name), NamespaceOf);
}

Objects Index::Named(const Kind& kind, absl::string_view namespace_name,
                     absl::string_view name) const {
  if (name.empty() || IsMasked(name)) return {};
  return EqualRange(In(kind, namespace_name), name, &Object::name);
}

const Object* Index::Find(const Kind& kind, absl::string_view namespace_name,
                          absl::string_view name) const {
  const Objects named = Named(kind, namespace_name, name);
  return named.empty() ? nullptr : named.front();
}

}  // namespace kverdict::kube
