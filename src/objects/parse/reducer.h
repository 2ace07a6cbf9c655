#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "objects/field_set.h"
#include "objects/json.h"
#include "objects/parse/arena.h"
#include "simdjson.h"

namespace kverdict {
class HeapFlags;
}  // namespace kverdict

namespace kverdict::kube {

// The two are different types in older Abseil.
inline absl::string_view ToAbsl(std::string_view text) { return {text.data(), text.size()}; }

// The text of a string. Empty for an error or any other type.
inline absl::string_view StringOrEmpty(simdjson::simdjson_result<simdjson::dom::element> value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? ToAbsl(text) : "";
}

// Copies the declared fields of parsed JSON into an arena, so that the parser's far larger
// buffers can be reused or freed.
class Reducer {
 public:
  explicit Reducer(Arena& arena) : arena_(arena) {}

  // `api_version` and `kind` are written into the copy, since an item of a list may lack them.
  Json ReduceObject(simdjson::dom::object object, const FieldSet& fields,
                    absl::string_view api_version, absl::string_view kind);

  Json Reduce(simdjson::dom::element element, const FieldSet& fields);

  // Whether a string or a container was larger than Json can hold, which spoils the copies.
  bool overflowed() const { return overflowed_; }

  // Whether some string in the copies holds a `{`.
  bool copied_brace() const { return copied_brace_; }

 private:
  Json ReduceNumber(simdjson::dom::element number);
  void PushMembers(simdjson::dom::object object, const FieldSet& fields);
  void PushItems(simdjson::dom::array array, const FieldSet& fields);
  void PushHeapFlags(simdjson::dom::object container);
  Json ReduceVariable(simdjson::dom::element variable, HeapFlags& flags,
                      absl::flat_hash_set<absl::string_view>& kept);
  Json HeapFlagsIn(simdjson::dom::element word, const HeapFlags& flags);
  Json Pop(Json::Type type, size_t first, const FieldSet* declared = nullptr);
  absl::string_view Copy(absl::string_view text);

  Arena& arena_;
  std::vector<Json> stack_;  // The children of the containers that are being copied.
  std::array<absl::string_view, 512> recent_copies_;  // By a hash.
  bool overflowed_ = false;
  bool copied_brace_ = false;
};

}  // namespace kverdict::kube
