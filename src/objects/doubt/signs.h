#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "kverdict/doubt.h"
#include "objects/doubt/pages.h"
#include "objects/field_set.h"
#include "simdjson.h"

// The marks that damage leaves on parsed JSON.
namespace kverdict::kube {

// A key that `object` has twice. With `nested`, also one in any object within it.
std::optional<absl::string_view> RepeatedKey(simdjson::dom::object object, bool nested);

// kubectl prints keys in order, so a list's `kind` follows its items and is the first to be lost.
bool IsCutOffList(simdjson::dom::object object);

// Whether the last object of a YAML text, of which `fields` are read, stops before its end.
bool IsCutOffObject(simdjson::dom::object object, const FieldSet& fields);

// A list's place among its pages. The kind and the items are left to the caller.
ListPart ReadListMetadata(simdjson::dom::object list);

// The inverse of ToDocument. A member that cannot be read widens the doubt.
Doubt ReadStatedDoubt(simdjson::dom::object document);

}  // namespace kverdict::kube
