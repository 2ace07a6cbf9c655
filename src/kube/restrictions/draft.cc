#include "kube/restrictions/draft.h"

#include "absl/strings/str_cat.h"

namespace kverdict::kube::restrictions {

v1::WorkloadContainer& Draft::AddContainer(absl::string_view name) {
  positions_.emplace(name, request_.containers_size());
  v1::WorkloadContainer& container = *request_.add_containers();
  container.set_name(std::string(name));
  return container;
}

v1::WorkloadContainer* Draft::FindContainer(absl::string_view name) {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : request_.mutable_containers(found->second);
}

v1::WorkloadContainer& Draft::RecommendedContainer(absl::string_view name) {
  if (v1::WorkloadContainer* known = FindContainer(name)) return *known;
  v1::WorkloadContainer& container = AddContainer(name);
  container.set_injected(true);
  container.set_not_found(true);
  return container;
}

std::string Draft::PathOf(absl::string_view name) const {
  return absl::StrCat("containers[", positions_.at(name), "]");
}

std::string OriginOf(const Object& object) { return absl::StrCat(object.kind, "/", object.name); }

}  // namespace kverdict::kube::restrictions
