#include "engine/messages/parsed_size.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>

#include "absl/container/flat_hash_map.h"

namespace kverdict::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

// A pointer in a list that doubles, and on an arena keeps its earlier copies.
constexpr int64_t kSlotBytes = 32;
// A std::string, with the allocator's overhead on its text.
constexpr int64_t kStringBytes = 64;
// A field that the type does not have is kept all the same, in a list that may be new.
constexpr int64_t kUnknownFieldBytes = 80;
// A group is skipped whole here. At worst it holds an empty string or group every two bytes.
constexpr int64_t kGroupBytesPerWireByte = (kUnknownFieldBytes + kStringBytes) / 2;

// The low three bits of a tag, as protobuf's encoding defines them.
enum class WireType : uint8_t { kVarint, kFixed64, kLength, kStartGroup, kEndGroup, kFixed32 };

WireType WireTypeOf(uint32_t tag) { return static_cast<WireType>(tag & 7U); }
int FieldNumberOf(uint32_t tag) { return static_cast<int>(tag >> 3U); }

WireType WireTypeOf(const FieldDescriptor& field) {
  switch (field.type()) {
    case FieldDescriptor::TYPE_DOUBLE:
    case FieldDescriptor::TYPE_FIXED64:
    case FieldDescriptor::TYPE_SFIXED64:
      return WireType::kFixed64;
    case FieldDescriptor::TYPE_FLOAT:
    case FieldDescriptor::TYPE_FIXED32:
    case FieldDescriptor::TYPE_SFIXED32:
      return WireType::kFixed32;
    case FieldDescriptor::TYPE_STRING:
    case FieldDescriptor::TYPE_BYTES:
    case FieldDescriptor::TYPE_MESSAGE:
      return WireType::kLength;
    default:
      return WireType::kVarint;
  }
}

// A field of the wrong wire type is kept as an unknown one.
bool Fits(const FieldDescriptor& field, WireType wire_type) {
  return wire_type == WireTypeOf(field) || (field.is_packable() && wire_type == WireType::kLength);
}

// Skips what follows `tag`: for a group, all up to its end. False if the bytes are malformed.
bool SkipValue(CodedInputStream& input, uint32_t tag) {
  for (int open_groups = 0; tag != 0; tag = input.ReadTag()) {
    uint64_t number = 0;
    int length = 0;
    bool read = true;
    switch (WireTypeOf(tag)) {
      case WireType::kVarint:
        read = input.ReadVarint64(&number);
        break;
      case WireType::kFixed64:
        read = input.Skip(8);
        break;
      case WireType::kFixed32:
        read = input.Skip(4);
        break;
      case WireType::kLength:
        read = input.ReadVarintSizeAsInt(&length) && input.Skip(length);
        break;
      case WireType::kStartGroup:
        ++open_groups;
        break;
      case WireType::kEndGroup:
        read = open_groups-- > 0;
        break;
      default:
        return false;
    }
    if (!read || open_groups == 0) return read;
  }
  return false;
}

class Estimator {
 public:
  explicit Estimator(absl::string_view wire)
      : input_(reinterpret_cast<const uint8_t*>(wire.data()), static_cast<int>(wire.size())) {}

  int64_t bytes() const { return bytes_; }

  // No request type contains itself, so the schema bounds the recursion.
  bool AddMessage(const Descriptor& type) {
    bytes_ += ObjectSize(type);
    while (const uint32_t tag = input_.ReadTag()) {
      if (!AddField(type.FindFieldByNumber(FieldNumberOf(tag)), tag)) {
        return false;
      }
    }
    return input_.ConsumedEntireMessage();
  }

 private:
  bool AddField(const FieldDescriptor* field, uint32_t tag) {
    const WireType wire_type = WireTypeOf(tag);
    const bool has_length = wire_type == WireType::kLength;
    if (field != nullptr && !Fits(*field, wire_type)) field = nullptr;
    if (field == nullptr) {
      bytes_ += kUnknownFieldBytes;
    } else if (field->is_repeated()) {
      bytes_ += kSlotBytes;
    }
    if (field != nullptr && field->message_type() != nullptr) {
      int length = 0;
      if (!input_.ReadVarintSizeAsInt(&length)) return false;
      const CodedInputStream::Limit outer = input_.PushLimit(length);
      const bool whole = AddMessage(*field->message_type());
      input_.PopLimit(outer);
      return whole;
    }
    const int start = input_.CurrentPosition();
    const bool whole = SkipValue(input_, tag);
    const int64_t length = input_.CurrentPosition() - start;
    if (wire_type == WireType::kStartGroup) {
      bytes_ += kStringBytes + length * kGroupBytesPerWireByte;
    } else if (has_length) {
      const bool packed = field != nullptr && field->is_packable();
      bytes_ += kStringBytes + length * (packed ? kSlotBytes : 1);
    }
    return whole;
  }

  int64_t ObjectSize(const Descriptor& type) {
    if (type.options().map_entry()) return kStringBytes;
    const auto [entry, is_new] = object_sizes_.try_emplace(&type);
    if (is_new) {
      entry->second = static_cast<int64_t>(google::protobuf::MessageFactory::generated_factory()
                                               ->GetPrototype(&type)
                                               ->SpaceUsedLong());
    }
    return entry->second;
  }

  CodedInputStream input_;
  int64_t bytes_ = 0;
  absl::flat_hash_map<const Descriptor*, int64_t> object_sizes_;
};

}  // namespace

int64_t EstimateParsedSize(absl::string_view wire, const Descriptor& type) {
  Estimator estimator(wire);
  estimator.AddMessage(type);
  return estimator.bytes();
}

int64_t EstimateParsedJsonSize(absl::string_view json) {
  // A value is in the parser's index and tape, and then in the tree that is kept. An object in an
  // array may be an item of a list, which is indexed and gets a copy of the list's type.
  constexpr int64_t kValueBytes = 128;
  constexpr int64_t kItemBytes = 1024;
  int64_t bytes = 0;
  bool after_separator = false;
  for (const char c : json) {
    if (static_cast<unsigned char>(c) <= ' ') continue;
    if (c == '{' && after_separator) bytes += kItemBytes;
    after_separator = c == ',' || c == '[';
    if (after_separator || c == '{') bytes += kValueBytes;
  }
  return bytes;
}

}  // namespace kverdict::server
