#include "server/parsed_size.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>
#include <google/protobuf/wire_format_lite.h>

#include "absl/container/flat_hash_map.h"

namespace kverdict::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

// A pointer in a list that doubles, and on an arena keeps its earlier copies.
constexpr int64_t kSlotBytes = 32;
// A std::string, with the allocator's overhead on its text.
constexpr int64_t kStringBytes = 64;
// A field that the type does not have is kept all the same, in a list that may be new.
constexpr int64_t kUnknownFieldBytes = 80;
// A group is skipped whole here. At worst it holds an empty string or group every two bytes.
constexpr int64_t kGroupBytesPerWireByte = (kUnknownFieldBytes + kStringBytes) / 2;

// A field of the wrong wire type is kept as an unknown one.
bool Fits(const FieldDescriptor& field, WireFormatLite::WireType wire_type) {
  const auto type = static_cast<WireFormatLite::FieldType>(field.type());
  return wire_type == WireFormatLite::WireTypeForFieldType(type) ||
         (field.is_packable() && wire_type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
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
      if (!AddField(type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag)), tag)) {
        return false;
      }
    }
    return input_.ConsumedEntireMessage();
  }

 private:
  bool AddField(const FieldDescriptor* field, uint32_t tag) {
    const WireFormatLite::WireType wire_type = WireFormatLite::GetTagWireType(tag);
    const bool has_length = wire_type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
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
    const bool whole = WireFormatLite::SkipField(&input_, tag);
    const int64_t length = input_.CurrentPosition() - start;
    if (wire_type == WireFormatLite::WIRETYPE_START_GROUP) {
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
