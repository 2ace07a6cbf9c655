#pragma once

#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include <array>
#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// Calls take and give bytes, and are parsed here and not by gRPC. So a message is measured before
// it is parsed, a large one is parsed on the pool, and a malformed one gets a status of its own. In
// a stream, gRPC would report it as the client's last, and half a dump would be decided.
namespace kverdict::server {

// An arena whose first block is on the stack, which is all that most calls need.
class ScratchArena {
 public:
  ScratchArena() : arena_(first_block_.data(), first_block_.size()) {}

  template <typename Message>
  Message& New() {
    return *Message::default_instance().New(&arena_);
  }

 private:
  alignas(std::max_align_t) std::array<char, size_t{16} << 10> first_block_;
  google::protobuf::Arena arena_;
};

// A received message in one piece.
class WireMessage {
 public:
  explicit WireMessage(const grpc::ByteBuffer& buffer);

  absl::string_view bytes() const;

  // INVALID_ARGUMENT if there was no message, or it is not one of this type.
  absl::Status ParseInto(google::protobuf::Message& message) const;

 private:
  grpc::Slice slice_;
  bool received_;
};

// `size` is what message.ByteSizeLong() has just returned.
grpc::ByteBuffer Serialize(const google::protobuf::Message& message, size_t size);

}  // namespace kverdict::server
