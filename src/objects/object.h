#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "kverdict/v1/common.pb.h"
#include "objects/field_set.h"
#include "objects/json.h"

namespace kverdict::kube {

// A kind of object, in any version of its API group.
struct Kind {
  absl::string_view group;          // Empty for the core group.
  absl::string_view name;           // As in `kind`.
  absl::string_view resource = "";  // Its plural, as the API server's paths have it.
  bool namespaced = true;
};

// One object of a dump. The views live as long as the dump.
struct Object {
  Json json;
  const FieldSet* fields = nullptr;  // What `json` was reduced to.
  absl::string_view api_version;
  absl::string_view group;
  absl::string_view version;
  absl::string_view kind;
  absl::string_view namespace_name;  // As written, so empty if there is none.
  absl::string_view name;
  absl::string_view uid;
  absl::string_view source;  // Where it was read. A server does not know it, so results omit it.
  uint64_t resource_version = 0;  // 0 if it has none that is a number.
  uint32_t line = 0;              // In `source`, from 1. 0 if it is not known.
  bool is_fallback = false;       // As its origin says.

  // For messages: `Machine prod/worker-1`.
  std::string Describe() const;
};

using Objects = absl::Span<const Object* const>;

// Adds an object to those that a finding is about, unless it is there or ten are.
void Relate(v1::Finding& finding, const Object& object);

// The namespace that kubectl would put an object in: `default` if it names none.
inline absl::string_view NamespaceOrDefault(absl::string_view name) {
  return name.empty() ? "default" : name;
}

// Whether an anonymiser has replaced the value, as in `xxxxxxxx` or `***HIDDEN***`. Two such values
// may be equal though the originals were not: finding one proves nothing, nor does failing to.
bool IsMasked(absl::string_view value);

// The command that exports `kinds`: `kubectl get machines.cluster.x-k8s.io,nodes -n prod -o yaml`.
// Without a namespace it asks for all of them, if any of the kinds has one.
std::string KubectlGet(absl::Span<const Kind> kinds, absl::string_view namespace_name = "");

}  // namespace kverdict::kube
