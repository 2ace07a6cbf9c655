#include "codec/general_reader.h"

#include <simdjson.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/util/json_util.h"
#include "objects/parse/parse_tree.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::codec {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using simdjson::dom::element;

// Protobuf's parser is the judge of values, but its errors give no usable path, and its versions
// are lenient in different ways. So the shape is always checked here, and the values one by one
// only to find out which it refused.
enum class Check : uint8_t { kShape, kShapeAndValues };

absl::Status Invalid(absl::string_view path, absl::string_view problem) {
  return InvalidField(path.empty() ? "request" : path, problem);
}

absl::Status Mismatch(absl::string_view path, element value, absl::string_view expected) {
  const std::string given = value.is_object()  ? "an object"
                            : value.is_array() ? "a list"
                                               : std::string(Echo(simdjson::minify(value)));
  return Invalid(path, absl::StrCat("expected ", expected, ", not ", given));
}

bool IsWrittenAsObject(const FieldDescriptor& field) {
  return field.message_type() != nullptr &&
         field.message_type()->well_known_type() == Descriptor::WELLKNOWNTYPE_UNSPECIFIED;
}

std::string Expectation(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return "true or false";
    case FieldDescriptor::CPPTYPE_STRING:
      return "a string in quotes";
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return "a number";
    case FieldDescriptor::CPPTYPE_INT64:
      return "a 64-bit integer";
    case FieldDescriptor::CPPTYPE_ENUM: {
      std::vector<std::string> names;
      for (int i = 1; i < field.enum_type()->value_count(); ++i) {
        names.emplace_back(field.enum_type()->value(i)->name());
      }
      return absl::StrCat("one of ", absl::StrJoin(names, ", "));
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return field.message_type()->well_known_type() == Descriptor::WELLKNOWNTYPE_DURATION
                 ? R"(a number of seconds such as "300s")"
                 : R"(an RFC 3339 time such as "2026-01-31T12:00:00Z")";
    default:
      return "a 32-bit integer";
  }
}

bool HasJsonType(const FieldDescriptor& field, element value) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return value.is_bool();
    case FieldDescriptor::CPPTYPE_STRING:
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return value.is_string();
    default:
      return value.is_string() || value.is_number();
  }
}

bool ProtobufAccepts(const FieldDescriptor& field, element value) {
  const std::string json = simdjson::minify(value);
  const std::unique_ptr<google::protobuf::Message> probe(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype(field.containing_type())
          ->New());
  return google::protobuf::util::JsonStringToMessage(
             absl::StrCat("{\"", field.name(),
                          "\":", field.is_repeated() ? absl::StrCat("[", json, "]") : json, "}"),
             probe.get())
      .ok();
}

absl::Status CheckMessage(const Descriptor& type, element value, const std::string& path,
                          Check check);

absl::Status CheckValue(const FieldDescriptor& field, element value, const std::string& path,
                        Check check) {
  if (IsWrittenAsObject(field)) return CheckMessage(*field.message_type(), value, path, check);
  const bool probed =
      check == Check::kShapeAndValues && field.cpp_type() != FieldDescriptor::CPPTYPE_STRING;
  if (HasJsonType(field, value) && (!probed || ProtobufAccepts(field, value))) {
    return absl::OkStatus();
  }
  return Mismatch(path, value, Expectation(field));
}

absl::Status CheckField(const FieldDescriptor& field, element value, const std::string& path,
                        Check check) {
  if (!field.is_repeated()) return CheckValue(field, value, path, check);
  absl::Status status;
  if (field.is_map()) {
    simdjson::dom::object entries;
    if (value.get(entries) != simdjson::SUCCESS) return Mismatch(path, value, "an object");
    for (const auto [key, entry] : entries) {
      status.Update(CheckValue(*field.message_type()->map_value(), entry,
                               absl::StrCat(path, ".", Echo({key.data(), key.size()})), check));
    }
    return status;
  }
  simdjson::dom::array items;
  if (value.get(items) != simdjson::SUCCESS) return Mismatch(path, value, "a list");
  size_t index = 0;
  for (auto item = items.begin(); item != items.end() && status.ok(); ++item) {
    status = CheckValue(field, *item, absl::StrCat(path, "[", index++, "]"), check);
  }
  return status;
}

const FieldDescriptor* FindField(const Descriptor& type, std::string_view key) {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->json_name() == key || type.field(i)->name() == key) return type.field(i);
  }
  return nullptr;
}

absl::Status UnknownField(const Descriptor& type, absl::string_view path) {
  std::vector<std::string> names;
  names.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names.emplace_back(type.field(i)->json_name());
  return Invalid(path,
                 absl::StrCat("unknown field; ", type.name(), " has ", absl::StrJoin(names, ", ")));
}

absl::Status CheckMessage(const Descriptor& type, element value, const std::string& path,
                          Check check) {
  simdjson::dom::object members;
  if (value.get(members) != simdjson::SUCCESS) return Mismatch(path, value, "an object");
  absl::flat_hash_map<const void*, std::string> given;  // By field, or by its oneof.
  for (const auto [key, member] : members) {
    const std::string name(Echo({key.data(), key.size()}));
    const std::string member_path = path.empty() ? name : absl::StrCat(path, ".", name);
    const FieldDescriptor* const field = FindField(type, key);
    if (field == nullptr) return UnknownField(type, member_path);
    if (member.is_null()) continue;
    const void* const oneof = field->containing_oneof();
    if (const auto [other, added] = given.emplace(oneof != nullptr ? oneof : field, name); !added) {
      return Invalid(member_path, absl::StrCat("cannot be given together with ", other->second));
    }
    KVERDICT_RETURN_IF_ERROR(CheckField(*field, member, member_path, check));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadAnyJson(absl::string_view json, google::protobuf::Message& message) {
  simdjson::dom::parser parser;
  element root;
  const simdjson::padded_string padded(json.data(), json.size());
  if (const auto error = kube::ParseTree(parser, padded, root); error != simdjson::SUCCESS) {
    return Invalid("", simdjson::error_message(error));
  }
  const Descriptor& type = *message.GetDescriptor();
  KVERDICT_RETURN_IF_ERROR(CheckMessage(type, root, "", Check::kShape));
  message.Clear();  // Some versions of protobuf merge into it.
  const auto parsed = google::protobuf::util::JsonStringToMessage(std::string(json), &message);
  if (parsed.ok()) return absl::OkStatus();
  const absl::Status located = CheckMessage(type, root, "", Check::kShapeAndValues);
  return located.ok() ? Invalid("", Echo(std::string(parsed.message()))) : located;
}

}  // namespace kverdict::codec
