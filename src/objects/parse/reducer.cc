#include "objects/parse/reducer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "values/json_text.h"
#include "values/sizing/jvm.h"

namespace kverdict::kube {
namespace {

using Type = Json::Type;
using simdjson::dom::element_type;

bool KeyBefore(const Json& a, const Json& b) { return IsKeyBefore(a.key(), b.key()); }

// Of the size and the two ends alone. A collision costs only a copy.
size_t QuickHash(absl::string_view text) {
  uint64_t first = 0;
  uint64_t last = 0;
  if (text.size() >= sizeof first) {
    std::memcpy(&first, text.data(), sizeof first);
    std::memcpy(&last, text.data() + text.size() - sizeof last, sizeof last);
  } else if (!text.empty()) {
    first = static_cast<unsigned char>(text.front());
    last = static_cast<unsigned char>(text.back());
  }
  constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
  return ((((first + text.size()) * kMixer) ^ last) * kMixer) >> 48;
}

// The members by key, each key once. Of a repeated key the last counts, as in Kubernetes.
absl::Span<Json> SortMembers(absl::Span<Json> members) {
  constexpr size_t kFew = 16;
  const auto out_of_order = [](const Json& a, const Json& b) { return !KeyBefore(a, b); };
  if (std::ranges::adjacent_find(members, out_of_order) == members.end()) return members;
  if (members.size() > kFew) {
    std::ranges::stable_sort(members, KeyBefore);
  } else {
    for (size_t sorted = 1; sorted < members.size(); ++sorted) {
      for (size_t i = sorted; i > 0 && KeyBefore(members[i], members[i - 1]); --i) {
        std::swap(members[i], members[i - 1]);
      }
    }
  }
  const auto kept = std::unique(members.rbegin(), members.rend(),
                                [](const Json& a, const Json& b) { return a.key() == b.key(); });
  return members.last(static_cast<size_t>(kept - members.rbegin()));
}

}  // namespace

Json Reducer::ReduceObject(simdjson::dom::object object, const FieldSet& fields,
                           absl::string_view api_version, absl::string_view kind) {
  const size_t first = stack_.size();
  PushMembers(object, fields);
  const auto set = [&](absl::string_view key, absl::string_view value) {
    const auto has_key = [key](const Json& member) { return member.key() == key; };
    const auto members = absl::MakeSpan(stack_).subspan(first);
    const auto last = std::find_if(members.rbegin(), members.rend(), has_key);
    // In its place, where the members may then be in order already.
    (last != members.rend() ? *last : stack_.emplace_back()) =
        Json(Type::kString, Copy(value)).WithKey(key);
  };
  set("apiVersion", api_version);
  set("kind", kind);
  return Pop(Type::kObject, first, &fields);
}

Json Reducer::Reduce(simdjson::dom::element element, const FieldSet& fields) {
  const size_t first = stack_.size();
  switch (element.type()) {
    case element_type::OBJECT:
      PushMembers(element.get_object().value_unsafe(), fields);
      return Pop(Type::kObject, first, &fields);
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
  if (fields.heap_flags_only()) PushHeapFlags(object);
  for (const auto [key, value] : object) {
    if (fields.heap_flags_only() && (key == "env" || key == "command" || key == "args")) continue;
    const FieldSet* declared = fields.Member(ToAbsl(key));
    if (declared == nullptr) continue;
    const Json member = Reduce(value, *declared);
    stack_.push_back(member.WithKey(declared->key().empty() ? Copy(ToAbsl(key)) : declared->key()));
  }
}

void Reducer::PushItems(simdjson::dom::array array, const FieldSet& fields) {
  for (const simdjson::dom::element item : array) {
    const Json reduced = Reduce(item, fields);
    stack_.push_back(reduced);
  }
}

// An environment and a command line may hold secrets, so nothing else of them is ever copied.
void Reducer::PushHeapFlags(simdjson::dom::object container) {
  HeapFlags flags;
  absl::flat_hash_set<absl::string_view> kept;
  for (const absl::string_view key : {"env", "command", "args"}) {
    simdjson::dom::element list;
    bool found = false;
    for (const auto member : container) {  // Of a repeated key the last counts.
      if (ToAbsl(member.key) != key) continue;
      list = member.value;
      found = true;
    }
    if (!found) continue;
    if (!list.is_array()) {
      stack_.push_back(HeapFlagsIn(list, flags).WithKey(key));
      continue;
    }
    const size_t first = stack_.size();
    const simdjson::dom::array items = list.get_array().value_unsafe();
    for (const simdjson::dom::element item : items) {
      const Json reduced =
          key == "env" ? ReduceVariable(item, flags, kept) : HeapFlagsIn(item, flags);
      stack_.push_back(reduced);
    }
    const Json reduced = Pop(Type::kArray, first);
    stack_.push_back(reduced.WithKey(key));
  }
}

// A variable becomes {} unless it has heap flags, overrides one of the `kept`, or is a JVM's own
// and malformed.
Json Reducer::ReduceVariable(simdjson::dom::element variable, HeapFlags& flags,
                             absl::flat_hash_set<absl::string_view>& kept) {
  const absl::string_view name = StringOrEmpty(variable["name"]);
  const std::string own = flags.Define(name, StringOrEmpty(variable["value"]));
  simdjson::dom::element value;
  const bool malformed = variable["value"].get(value) == simdjson::SUCCESS && !value.is_string() &&
                         IsJvmVariable(name);
  const size_t first = stack_.size();
  if (!name.empty() && (!own.empty() || malformed || kept.contains(name))) {
    kept.insert(name);
    const Json text = malformed ? HeapFlagsIn(value, flags) : Json(Type::kString, Copy(own));
    stack_.push_back(Json(Type::kString, Copy(name)).WithKey("name"));
    stack_.push_back(text.WithKey("value"));
  }
  return Pop(Type::kObject, first);
}

// What is no string keeps its type, for the reader to refuse.
Json Reducer::HeapFlagsIn(simdjson::dom::element word, const HeapFlags& flags) {
  if (word.is_array()) return {Type::kArray, absl::Span<const Json>()};
  if (word.is_object()) return {Type::kObject, absl::Span<const Json>()};
  if (!word.is_string()) return Reduce(word, FieldSet());
  return {Type::kString, Copy(flags.In(ToAbsl(word.get_string().value_unsafe())))};
}

Json Reducer::Pop(Type type, size_t first, const FieldSet* declared) {
  absl::Span<Json> children = absl::MakeSpan(stack_).subspan(first);
  if (type == Type::kObject) children = SortMembers(children);
  overflowed_ = overflowed_ || children.size() > Json::kMaxSize;
  Json container;
  if (declared == nullptr || declared->whole()) {
    container = Json(type, arena_.CopyAll<Json>(children));
  } else {
    const auto slots = static_cast<ptrdiff_t>(children.size()) + 1;
    stack_.insert(stack_.end() - (slots - 1), Json::Declaration(*declared));
    container = Json::Reduced(
        arena_.CopyAll<Json>(absl::MakeSpan(stack_).last(static_cast<size_t>(slots))));
  }
  stack_.resize(first);
  return container;
}

// Objects repeat each other's keys and values. One copy for all is smaller, and stays in the cache.
absl::string_view Reducer::Copy(absl::string_view text) {
  overflowed_ = overflowed_ || text.size() > Json::kMaxSize;
  absl::string_view& copy = recent_copies_[QuickHash(text) % recent_copies_.size()];
  if (!copy.empty() && IsSameKey(copy, text)) return copy;
  copy = arena_.Copy(text);
  copied_brace_ = copied_brace_ || absl::StrContains(text, '{');
  return copy;
}

}  // namespace kverdict::kube
