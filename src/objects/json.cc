#include "objects/json.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "objects/field_set.h"
#include "objects/undeclared_reads.h"
#include "values/json_text.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

constexpr size_t kMaxScannedMembers = 16;

const Json* Search(absl::Span<const Json> members, absl::string_view key) {
  // Most objects are small, and most of their keys differ in length from the one that is sought.
  if (members.size() <= kMaxScannedMembers) {
    // From the end, where `status` and a condition's `type` are.
    for (const Json* member = members.end(); member != members.begin();) {
      if (IsSameKey((--member)->key(), key)) return member;
    }
    return nullptr;
  }
  const Json* found = std::partition_point(
      members.begin(), members.end(), [key](const Json& member) { return member.key() < key; });
  return found != members.end() && found->key() == key ? found : nullptr;
}

}  // namespace

Json::Json(Type type, absl::string_view text)
    : data_(text.data()),
      size_(static_cast<uint32_t>(text.size())),
      type_(static_cast<uint32_t>(type)) {}

Json::Json(Type type, absl::Span<const Json> children)
    : data_(children.data()),
      size_(static_cast<uint32_t>(children.size())),
      type_(static_cast<uint32_t>(type)) {}

Json Json::Reduced(absl::Span<const Json> declaration_and_members) {
  Json object(Type::kObject, declaration_and_members.subspan(1));
  object.reduced_ = 1;
  return object;
}

Json Json::Declaration(const FieldSet& fields) {
  Json declaration;
  declaration.data_ = &fields;
  return declaration;
}

Json Json::WithKey(absl::string_view key) const {
  Json member = *this;
  member.key_ = key.data();
  member.key_size_ = static_cast<uint32_t>(key.size());
  return member;
}

const Json* Json::Find(absl::string_view key) const {
  if (type() != Type::kObject) return nullptr;
  const Json* member = Search(children(), key);
  if (member == nullptr && reduced_ != 0) {
    const auto* declared = static_cast<const FieldSet*>((children().data() - 1)->data_);
    if (declared->Member(key) == nullptr) UndeclaredReads::Note(key);
  }
  return member;
}

const Json& Json::operator[](absl::string_view key) const {
  static constexpr Json kAbsent;
  const Json* member = Find(key);
  return member != nullptr ? *member : kAbsent;
}

bool Json::operator==(const Json& other) const {
  const absl::Span<const Json> mine = children();
  const absl::Span<const Json> theirs = other.children();
  return type() == other.type() && text() == other.text() &&
         std::equal(mine.begin(), mine.end(), theirs.begin(), theirs.end(),
                    [](const Json& a, const Json& b) { return a.key() == b.key() && a == b; });
}

void Json::AppendTo(std::string& out) const {
  if (type() == Type::kString) return AppendJsonString(out, text());
  if (!is_container()) return absl::StrAppend(&out, type() == Type::kNull ? "null" : text());
  const bool object = type() == Type::kObject;
  out += object ? '{' : '[';
  for (const Json& child : children()) {
    if (&child != children().data()) out += ',';
    if (object) {
      AppendJsonString(out, child.key());
      out += ':';
    }
    child.AppendTo(out);
  }
  out += object ? '}' : ']';
}

}  // namespace kverdict::kube
