#include "decisions/versions.h"

#include <string>

#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::kube {

void AddVersion(const Object* object, v1::DecisionResult& result) {
  if (object == nullptr) return;
  const absl::string_view resource_version = object->json["metadata"]["resourceVersion"].text();
  if (object->uid.empty() && resource_version.empty()) return;
  v1::ObjectVersion& version = *result.add_versions();
  size_t bytes = 0;
  // A value that had to be cut matches no object, so a write that is conditional on it fails.
  const auto copy = [&bytes](absl::string_view text, std::string* into) {
    const absl::string_view kept = Echo(text);
    into->assign(kept.data(), kept.size());
    bytes += kept.size();
  };
  copy(object->api_version, version.mutable_api_version());
  copy(object->kind, version.mutable_kind());
  copy(object->namespace_name, version.mutable_namespace_());
  copy(object->name, version.mutable_name());
  copy(object->uid, version.mutable_uid());
  copy(resource_version, version.mutable_resource_version());
  InterruptedAfterWriting(bytes);
}

}  // namespace kverdict::kube
