// gRPC's types in the form that the engine takes.
//
// Calls take and give bytes, which gRPC does not parse. In a stream, it would report a malformed
// message as the client's last, and half a dump would be decided.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>
#include <grpcpp/support/status.h>

#include <list>

#include "engine/transport.h"

namespace kverdict::server {

class GrpcContext final : public CallContext {
 public:
  explicit GrpcContext(grpc::CallbackServerContext& context) : context_(context) {}

  absl::Status Abandoned() const override;
  void Cancel() override { context_.TryCancel(); }
  std::string Header(const char* lower_case_name) const override;
  std::string Peer() const override;
  std::string ClientName() const override;
  void ReturnHeader(const char* lower_case_name, const std::string& value) override;

 private:
  grpc::CallbackServerContext& context_;
};

class GrpcReceived final : public Received {
 public:
  explicit GrpcReceived(const grpc::ByteBuffer& buffer) : buffer_(buffer) {}

  int64_t size() const override { return static_cast<int64_t>(buffer_.Length()); }
  int64_t EstimateParsedSize(const google::protobuf::Descriptor& type) override;
  absl::Status ParseInto(google::protobuf::Message& message) override;

 private:
  // Puts the message in one piece into `joined_`. False if there is no message.
  bool Join();

  const grpc::ByteBuffer& buffer_;
  grpc::Slice joined_;  // It may be a copy, so it is kept only until it is parsed.
};

// The one message of a unary answer.
class UnaryReply final : public Reply {
 public:
  explicit UnaryReply(grpc::ByteBuffer& buffer) : buffer_(buffer) {}

  void Add(const google::protobuf::Message& message, size_t wire_bytes) override;
  int64_t size() const override { return static_cast<int64_t>(buffer_.Length()); }

 private:
  grpc::ByteBuffer& buffer_;
};

struct StreamReply final : Reply {
  void Add(const google::protobuf::Message& message, size_t wire_bytes) override;
  int64_t size() const override;

  std::list<grpc::ByteBuffer> unsent;
};

// With its field and remedy as details.
grpc::Status ToGrpc(const absl::Status& status);

}  // namespace kverdict::server
