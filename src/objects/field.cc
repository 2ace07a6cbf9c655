#include "objects/field.h"

#include <array>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube {
namespace {

using Type = Json::Type;

constexpr Json kAbsent;

absl::string_view TypeName(Type type) {
  constexpr std::array<absl::string_view, 7> kNames = {
      "null", "true or false", "a whole number", "a number", "a string", "a list", "an object"};
  return kNames[static_cast<size_t>(type)];
}

std::string Shown(const Json& json) {
  if (json.is_container()) return std::string(TypeName(json.type()));
  if (json.type() == Type::kString) return absl::StrCat("the string ", Quoted(json.text()));
  return absl::StrCat(json.type() == Type::kBool ? "the boolean " : "the number ", json.text());
}

}  // namespace

Reading::Reading(const Object& object) : object_(object) {
  const Field metadata = root()["metadata"];
  for (const absl::string_view key : {"name", "namespace", "uid"}) metadata[key].String();
}

Field Reading::root() { return {*this, object_.json, object_.fields}; }

void Reading::Fail(absl::string_view path, absl::string_view problem) {
  if (!status_.ok()) return;
  status_ = InvalidField(path, absl::StrCat(problem, " (in ", object_.Describe(), ")"));
}

Field Field::operator[](absl::string_view key) const {
  Field member = *this;
  const FieldSet* declared = declared_->Member(key);
  if (const Json* found = declared != nullptr && IsObject() ? json_->Find(key) : nullptr) {
    member.Enter(*found);
  } else {
    member.json_ = &kAbsent;
    member.absent_keys_ += '.';
    const absl::string_view shown = Echo(key);
    member.absent_keys_.append(shown.data(), shown.size());
  }
  if (declared != nullptr) {
    member.declared_ = declared;
  } else {
    reading_->status_ = absl::InternalError(
        absl::StrCat(member.path(), " of ", reading_->object().kind, " is read but not declared"));
  }
  return member;
}

void Field::Enter(const Json& child) {
  positions_.push_back(static_cast<uint32_t>(&child - json_->children().data()));
  json_ = &child;
}

std::string Field::path() const {
  std::string path;
  const Json* parent = &reading_->object().json;
  for (const uint32_t position : positions_) {
    const Json& child = parent->children()[position];
    if (parent->type() == Type::kArray) {
      absl::StrAppend(&path, "[", position, "]");
    } else {
      absl::StrAppend(&path, ".", Echo(child.key()));
    }
    parent = &child;
  }
  path += absent_keys_;
  return path.erase(0, 1);
}

void Field::Fail(absl::string_view problem) const {
  if (reading_->ok()) reading_->Fail(path(), problem);
}

bool Field::Has(absl::string_view key) const {
  return (*this)[key].present() || json_->Find(key) != nullptr;
}

absl::string_view Field::String() const { return Holds(Type::kString) ? json_->text() : ""; }

absl::string_view Field::StringOrNumber() const {
  if (type() != Type::kBool && !json_->is_container()) return json_->text();
  FailWanting("a string or a number");
  return "";
}

bool Field::Bool() const { return Holds(Type::kBool) && json_->text() == "true"; }

std::optional<int64_t> Field::Int64() const {
  if (!Holds(Type::kInteger)) return std::nullopt;
  int64_t value = 0;
  if (absl::SimpleAtoi(json_->text(), &value)) return value;
  Fail(absl::StrCat(json_->text(), " does not fit 64 bits"));
  return std::nullopt;
}

std::optional<int32_t> Field::Int32() const {
  const std::optional<int64_t> value = Int64();
  if (!value) return std::nullopt;
  if (std::in_range<int32_t>(*value)) return static_cast<int32_t>(*value);
  Fail(absl::StrCat(*value, " does not fit 32 bits; write at most 2147483647"));
  return std::nullopt;
}

std::optional<double> Field::Number() const {
  double value = 0;
  if ((type() == Type::kInteger || Holds(Type::kNumber)) &&
      absl::SimpleAtod(json_->text(), &value)) {
    return value;
  }
  return std::nullopt;
}

std::optional<absl::Time> Field::Time() const {
  const absl::string_view text = String();
  if (text.empty()) return std::nullopt;
  const std::optional<absl::Time> time = Check(ParseTime(text));
  return time > absl::UnixEpoch() ? time : std::nullopt;
}

bool Field::IsObject() const { return Holds(Type::kObject); }

std::vector<Field> Field::Items() const {
  std::vector<Field> items;
  if (!Holds(Type::kArray)) return items;
  items.reserve(json_->children().size());
  for (size_t i = 0; i < json_->children().size(); ++i) items.push_back(Item(i));
  return items;
}

std::vector<std::pair<absl::string_view, Field>> Field::Members() const {
  std::vector<std::pair<absl::string_view, Field>> members;
  if (!IsObject()) return members;
  members.reserve(json_->children().size());
  for (const Json& member : json_->children()) {
    members.emplace_back(member.key(), (*this)[member.key()]);
  }
  return members;
}

Field Field::ItemWith(absl::string_view key, absl::string_view value) const {
  const size_t count = Holds(Type::kArray) ? json_->children().size() : 0;
  for (size_t i = 0; i < count; ++i) {
    const Json& member = json_->children()[i][key];
    if (member.type() == Type::kString && member.text() != value) continue;
    if (Field item = Item(i); item[key].String() == value) return item;
  }
  Field none = *this;
  none.json_ = &kAbsent;
  return none;
}

bool Field::Holds(Type wanted) const {
  if (type() == wanted) return true;
  if (present()) FailWanting(TypeName(wanted));
  return false;
}

void Field::FailWanting(absl::string_view wanted) const {
  const bool quotes_would_do = wanted == TypeName(Type::kString) && !json_->is_container();
  Fail(absl::StrCat("must be ", wanted, ", not ", Shown(*json_),
                    quotes_would_do ? "; put it in quotes" : ""));
}

Field Field::Item(size_t index) const {
  Field item = *this;
  item.Enter(json_->children()[index]);
  return item;
}

}  // namespace kverdict::kube
