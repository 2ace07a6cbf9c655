#include "kube/reducer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"

namespace kverdict::kube {
namespace {

using Type = Json::Type;
using simdjson::dom::element_type;

bool KeyBefore(const Json& a, const Json& b) { return a.key() < b.key(); }

}  // namespace

Json Reducer::ReduceObject(simdjson::dom::object object, const FieldSet& fields,
                           absl::string_view api_version, absl::string_view kind) {
  const size_t first = stack_.size();
  PushMembers(object, fields);
  stack_.push_back(Json(Type::kString, Copy(api_version)).WithKey("apiVersion"));
  stack_.push_back(Json(Type::kString, Copy(kind)).WithKey("kind"));
  return Pop(Type::kObject, first);
}

Json Reducer::Reduce(simdjson::dom::element element, const FieldSet& fields) {
  const size_t first = stack_.size();
  switch (element.type()) {
    case element_type::OBJECT:
      PushMembers(element.get_object().value_unsafe(), fields);
      return Pop(Type::kObject, first);
    case element_type::ARRAY:
      PushItems(element.get_array().value_unsafe(), fields);
      return Pop(Type::kArray, first);
    case element_type::STRING:
      return {Type::kString, Copy(ToAbsl(element.get_string().value_unsafe()))};
    case element_type::BOOL:
      return {Type::kBool, absl::string_view(element.get_bool().value_unsafe() ? "true" : "false")};
    case element_type::NULL_VALUE:
      return {};
    default:
      return ReduceNumber(element);
  }
}

Json Reducer::ReduceNumber(simdjson::dom::element number) {
  if (number.type() == element_type::INT64) {
    return {Type::kInteger, Copy(absl::StrCat(number.get_int64().value_unsafe()))};
  }
  if (number.type() == element_type::UINT64) {
    return {Type::kInteger, Copy(absl::StrCat(number.get_uint64().value_unsafe()))};
  }
  // Tools that know only doubles write 3.0 for 3, and kubectl reads that as a whole number too.
  const double value = number.get_double().value_unsafe();
  if (std::trunc(value) == value && std::abs(value) < 0x1p63) {
    return {Type::kInteger, Copy(absl::StrCat(static_cast<int64_t>(value)))};
  }
  std::array<char, 32> shortest{};
  const char* end = std::to_chars(shortest.data(), shortest.data() + shortest.size(), value).ptr;
  return {Type::kNumber, Copy({shortest.data(), static_cast<size_t>(end - shortest.data())})};
}

void Reducer::PushMembers(simdjson::dom::object object, const FieldSet& fields) {
  for (const auto [key, value] : object) {
    const FieldSet* declared = fields.Member(ToAbsl(key));
    if (declared == nullptr) continue;
    const Json member = Reduce(value, *declared);
    stack_.push_back(member.WithKey(declared->key().empty() ? Copy(ToAbsl(key)) : declared->key()));
  }
}

void Reducer::PushItems(simdjson::dom::array array, const FieldSet& fields) {
  for (const simdjson::dom::element item : array) {
    const bool read = !fields.filters_items() || fields.ReadsItem(StringOrEmpty(item["name"]));
    const Json reduced =
        read ? Reduce(item, fields) : Json(Type::kObject, absl::Span<const Json>());
    stack_.push_back(reduced);
  }
}

Json Reducer::Pop(Type type, size_t first) {
  absl::Span<Json> children = absl::MakeSpan(stack_).subspan(first);
  if (type == Type::kObject) {
    if (!std::is_sorted(children.begin(), children.end(), KeyBefore)) {
      std::stable_sort(children.begin(), children.end(), KeyBefore);
    }
    // Of a repeated key the last counts, as in Kubernetes.
    const auto kept = std::unique(children.rbegin(), children.rend(),
                                  [](const Json& a, const Json& b) { return a.key() == b.key(); });
    children = children.last(static_cast<size_t>(kept - children.rbegin()));
  }
  overflowed_ = overflowed_ || children.size() > Json::kMaxSize;
  const Json container(type, arena_.CopyAll<Json>(children));
  stack_.resize(first);
  return container;
}

absl::string_view Reducer::Copy(absl::string_view text) {
  overflowed_ = overflowed_ || text.size() > Json::kMaxSize;
  return arena_.Copy(text);
}

}  // namespace kverdict::kube
