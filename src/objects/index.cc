#include "objects/index.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"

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

// By namespace, name and uid. It compares copies of the first two that lie close together, since
// the objects are spread over far more memory than a cache holds.
void Sort(std::vector<const Object*>& objects) {
  struct Entry {
    absl::string_view namespace_name, name;
    const Object* object;
  };
  std::string names;
  for (const Object* object : objects) absl::StrAppend(&names, NamespaceOf(object), object->name);
  std::vector<Entry> entries;
  entries.reserve(objects.size());
  absl::string_view rest = names;
  for (const Object* object : objects) {
    const size_t split = NamespaceOf(object).size();
    entries.push_back({rest.substr(0, split), rest.substr(split, object->name.size()), object});
    rest.remove_prefix(split + object->name.size());
  }
  const auto before = [](const Entry& a, const Entry& b) {
    int order = a.namespace_name.compare(b.namespace_name);
    if (order == 0) order = a.name.compare(b.name);
    return order != 0 ? order < 0 : a.object->uid < b.object->uid;
  };
  if (std::ranges::is_sorted(entries, before)) return;
  std::ranges::stable_sort(entries, before);
  std::ranges::transform(entries, objects.begin(), &Entry::object);
}

}  // namespace

Index::Index(Objects objects, Doubts doubts) : doubts_(std::move(doubts)) {
  for (const Object* object : objects) by_kind_[{object->group, object->kind}].push_back(object);
  for (auto& [kind, of_kind] : by_kind_) Sort(of_kind);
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
