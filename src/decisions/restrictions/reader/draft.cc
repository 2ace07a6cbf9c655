#include "decisions/restrictions/reader/draft.h"

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/fields.h"
#include "values/text.h"

namespace kverdict::kube::restrictions {

v1::WorkloadContainer& Draft::AddContainer(const Object& object, const Field& name) {
  const int position = request_.containers_size();
  positions_.emplace(ReadName(name), position);
  sources_.Note(absl::StrCat("containers[", position, "].name"), object, name);
  v1::WorkloadContainer& container = *request_.add_containers();
  container.set_name(std::string(name.String()));
  return container;
}

v1::WorkloadContainer* Draft::FindContainer(absl::string_view name) {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : request_.mutable_containers(found->second);
}

v1::WorkloadContainer& Draft::RecommendedContainer(const Object& object, const Field& name) {
  if (v1::WorkloadContainer* known = FindContainer(name.String())) return *known;
  v1::WorkloadContainer& container = AddContainer(object, name);
  container.set_injected(true);
  container.set_not_found(true);
  return container;
}

std::string Draft::PathOf(absl::string_view name) const {
  return absl::StrCat("containers[", positions_.at(name), "]");
}

std::string OriginOf(const Object& object) {
  return absl::StrCat(object.kind, "/", Echo(object.name));
}

}  // namespace kverdict::kube::restrictions
