#include "objects/doubt/signs.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/hash/hash.h"
#include "objects/object.h"
#include "objects/parse/reducer.h"
#include "objects/rules.h"
#include "values/json_text.h"

namespace kverdict::kube {
namespace {

using simdjson::dom::element;

bool Has(simdjson::dom::object object, std::string_view key) {
  element value;
  return object[key].get(value) == simdjson::SUCCESS && !value.is_null();
}

bool IsContainer(element value) { return value.is_object() || value.is_array(); }

std::optional<absl::string_view> RepeatedKeyWithin(element container) {
  if (container.is_object()) return RepeatedKey(container.get_object().value_unsafe(), true);
  const simdjson::dom::array items = container.get_array().value_unsafe();
  for (const element item : items) {
    if (!IsContainer(item)) continue;
    if (const auto key = RepeatedKeyWithin(item)) return key;
  }
  return std::nullopt;
}

std::optional<absl::string_view> RepeatedOwnKey(simdjson::dom::object object) {
  absl::InlinedVector<absl::string_view, 16> keys;
  for (const auto member : object) keys.push_back(ToAbsl(member.key));
  std::sort(keys.begin(), keys.end(), [](auto a, auto b) { return IsKeyBefore(a, b); });
  const auto* const twice = std::adjacent_find(
      keys.begin(), keys.end(), [](auto a, auto b) { return IsSameKey(a, b) && !IsMasked(a); });
  return twice == keys.end() ? std::nullopt : std::optional(*twice);
}

// As YAML does that stops after `key:`.
bool EndsInNull(simdjson::dom::object object) {
  std::optional<element> last;
  for (const auto member : object) last = member.value;
  for (simdjson::dom::array array;
       last && last->get(array) == simdjson::SUCCESS && array.size() > 0;) {
    for (const element item : array) last = item;
  }
  if (!last) return false;
  return last->is_object() ? EndsInNull(last->get_object().value_unsafe()) : last->is_null();
}

// People begin metadata with the name, and leave out what a server fills in.
bool IsExported(simdjson::dom::object object) {
  simdjson::dom::object metadata;
  if (object["metadata"].get(metadata) != simdjson::SUCCESS) return false;
  return Has(metadata, "resourceVersion") ||
         (Has(metadata, "creationTimestamp") && metadata.begin().key() <= "creationTimestamp");
}

}  // namespace

std::optional<absl::string_view> RepeatedKey(simdjson::dom::object object, bool nested) {
  // Keys that ascend, as kubectl prints them, cannot repeat.
  bool ascending = true;
  absl::string_view previous;
  for (const auto member : object) {
    ascending = ascending && IsKeyBefore(previous, ToAbsl(member.key));
    previous = ToAbsl(member.key);
    if (!nested || !IsContainer(member.value)) continue;
    // The API server's record of who set which field holds no value, and most of an object's keys.
    if (IsSameKey(previous, "fieldsV1")) continue;
    if (const auto key = RepeatedKeyWithin(member.value)) return key;
  }
  return ascending ? std::nullopt : RepeatedOwnKey(object);
}

bool IsCutOffList(simdjson::dom::object object) {
  return !Has(object, "kind") && Has(object, "apiVersion") &&
         (object.size() == 1 || object["items"].error() == simdjson::SUCCESS);
}

bool IsCutOffObject(simdjson::dom::object object, const FieldSet& fields) {
  const auto lacks = [&](const char* key) {
    return fields.Member(key) != nullptr && !Has(object, key);
  };
  if (lacks("spec") && !Has(object, "status")) return true;
  return IsExported(object) && (lacks("status") || EndsInNull(object));
}

ListPart ReadListMetadata(simdjson::dom::object list) {
  const auto hash = [](absl::string_view text) { return text.empty() ? 0 : absl::HashOf(text); };
  ListPart part;
  part.resource_version = hash(StringOrEmpty(list["metadata"]["resourceVersion"]));
  const absl::string_view token = StringOrEmpty(list["metadata"]["continue"]);
  // controller-runtime's cache puts this on every list, to fail a caller that asks for more.
  if (token != "continue-not-supported") part.continue_token = hash(token);
  if (double count = 0; list["metadata"]["remainingItemCount"].get(count) == simdjson::SUCCESS) {
    part.remaining =
        static_cast<int64_t>(std::clamp<double>(count, 0, std::numeric_limits<int32_t>::max()));
  }
  return part;
}

Doubt ReadStatedDoubt(simdjson::dom::object document) {
  const auto text = [&](std::string_view key, absl::string_view fallback = "") {
    const absl::string_view given = StringOrEmpty(document["spec"][key]);
    return std::string(given.empty() ? fallback : given);
  };
  return {.group = text("group"),
          .kind = text("kind"),
          .namespace_name = text("namespace"),
          .name = text("name"),
          .reason = text("reason", "the caller says that objects may be missing"),
          .remedy = text("remedy", rules::input::kStatedDoubt.remedy)};
}

}  // namespace kverdict::kube
