// What the reader and the writer need of a message's descriptor, in a form that is quick to walk.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "google/protobuf/descriptor.h"

namespace kverdict::codec {

enum class Kind : uint8_t {
  kBool,
  kInt32,
  kInt64,
  kEnum,
  kDouble,
  kString,
  kTimestamp,
  kDuration,
  kMessage,
  kMap,    // With strings as keys.
  kOther,  // None of kverdict's messages has such a field. It is left to protobuf's codec.
};

enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2 };

constexpr uint32_t Tag(int number, WireType type) {
  return static_cast<uint32_t>(number) << 3 | static_cast<uint32_t>(type);
}

struct Schema;

struct Field {
  struct EnumValue {
    std::string name;
    int32_t number = 0;
  };

  std::string name;
  std::string json_name;
  std::string key;  // That in quotes, with its colon.
  int number = 0;
  Kind kind = Kind::kOther;
  WireType wire_type = WireType::kDelimited;  // Of one value.
  bool is_list = false;
  uint64_t bit = 0;                // Its own in the message, but shared within a oneof.
  const Schema* schema = nullptr;  // Of a message, or of a map's entry.
  std::vector<EnumValue> values;
};

struct Schema {
  std::vector<Field> fields;  // By rising number, which is their order on the wire and in JSON.
};

// Null for a type with a JSON form of its own, such as Timestamp, or with over 64 fields. `type`
// must be a generated one. The result is for this thread, and lives as long.
const Schema* SchemaOf(const google::protobuf::Descriptor& type);

}  // namespace kverdict::codec
