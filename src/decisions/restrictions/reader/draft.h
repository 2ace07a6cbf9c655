#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/sources.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/field.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// One subject's typed request while its objects are being read into it.
class Draft {
 public:
  v1::ExplainRestrictionsRequest& request() { return request_; }
  Sources& sources() { return sources_; }

  // Appends the container that this field of `object` names.
  v1::WorkloadContainer& AddContainer(const Object& object, const Field& name);

  // The first container of this name, or null.
  v1::WorkloadContainer* FindContainer(absl::string_view name);

  // The container that a recommendation names. If no pod has it, it is added as not found.
  v1::WorkloadContainer& RecommendedContainer(const Object& object, const Field& name);

  // The typed path of a container that has been added, as in `containers[2]`.
  std::string PathOf(absl::string_view name) const;

 private:
  v1::ExplainRestrictionsRequest request_;
  Sources sources_;
  absl::flat_hash_map<absl::string_view, int> positions_;
};

// `Kind/name`, which is how a request says where a fact came from.
std::string OriginOf(const Object& object);

}  // namespace kverdict::kube::restrictions
