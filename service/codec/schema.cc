#include "codec/schema.h"

#include <algorithm>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"

namespace kverdict::codec {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

Kind KindOfMessage(const FieldDescriptor& field) {
  const Descriptor& type = *field.message_type();
  if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP) return Kind::kTimestamp;
  if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_DURATION) return Kind::kDuration;
  if (SchemaOf(type) == nullptr) return Kind::kOther;
  if (!field.is_map()) return Kind::kMessage;
  return type.map_key()->type() == FieldDescriptor::TYPE_STRING ? Kind::kMap : Kind::kOther;
}

Kind KindOf(const FieldDescriptor& field) {
  switch (field.type()) {
    case FieldDescriptor::TYPE_BOOL:
      return Kind::kBool;
    case FieldDescriptor::TYPE_INT32:
      return Kind::kInt32;
    case FieldDescriptor::TYPE_INT64:
      return Kind::kInt64;
    case FieldDescriptor::TYPE_ENUM:
      return Kind::kEnum;
    case FieldDescriptor::TYPE_DOUBLE:
      return Kind::kDouble;
    case FieldDescriptor::TYPE_STRING:
      return Kind::kString;
    case FieldDescriptor::TYPE_MESSAGE:
      return KindOfMessage(field);
    default:
      return Kind::kOther;
  }
}

WireType WireTypeOf(Kind kind) {
  if (kind <= Kind::kEnum) return WireType::kVarint;
  return kind == Kind::kDouble ? WireType::kFixed64 : WireType::kDelimited;
}

Field Describe(const FieldDescriptor& described) {
  const auto* oneof = described.containing_oneof();
  Field field;
  field.name = std::string(described.name());
  field.json_name = std::string(described.json_name());
  field.key = absl::StrCat("\"", field.json_name, "\":");
  field.number = described.number();
  field.kind = KindOf(described);
  field.wire_type = WireTypeOf(field.kind);
  field.is_list = described.is_repeated() && !described.is_map();
  field.bit = uint64_t{1} << (oneof != nullptr ? oneof->field(0) : &described)->index();
  if (described.message_type() != nullptr) field.schema = SchemaOf(*described.message_type());
  if (const auto* type = described.enum_type()) {
    field.values.reserve(static_cast<size_t>(type->value_count()));
    for (int i = 0; i < type->value_count(); ++i) {
      field.values.push_back({std::string(type->value(i)->name()), type->value(i)->number()});
    }
  }
  return field;
}

}  // namespace

const Schema* SchemaOf(const Descriptor& type) {
  if (type.well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED || type.field_count() > 64) {
    return nullptr;
  }
  thread_local absl::node_hash_map<const Descriptor*, Schema> schemas;
  const auto [entry, added] = schemas.try_emplace(&type);
  Schema& schema = entry->second;
  if (!added) return &schema;  // Unfinished if the type holds itself, but at its final address.
  schema.fields.reserve(static_cast<size_t>(type.field_count()));
  for (int i = 0; i < type.field_count(); ++i) schema.fields.push_back(Describe(*type.field(i)));
  std::ranges::sort(schema.fields, {}, &Field::number);
  return &schema;
}

}  // namespace kverdict::codec
