#include "server/wire.h"

#include <cstdint>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace kverdict::server {

WireMessage::WireMessage(const grpc::ByteBuffer& buffer)
    : received_(buffer.Valid() &&
                (buffer.TrySingleSlice(&slice_).ok() || buffer.DumpToSingleSlice(&slice_).ok())) {}

absl::string_view WireMessage::bytes() const {
  return {reinterpret_cast<const char*>(slice_.begin()), slice_.size()};
}

absl::Status WireMessage::ParseInto(google::protobuf::Message& message) const {
  if (!received_) return absl::InvalidArgumentError("request: the call carries no message");
  if (message.ParseFromArray(slice_.begin(), static_cast<int>(slice_.size()))) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("request: not a ", std::string(message.GetTypeName()),
                   "; the bytes are malformed, or a string is not UTF-8"));
}

grpc::ByteBuffer Serialize(const google::protobuf::Message& message, size_t size) {
  const grpc::Slice slice(size);
  std::ignore = message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace kverdict::server
