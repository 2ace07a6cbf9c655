#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <optional>

#include "absl/status/status.h"
#include "server/answer_meter.h"
#include "server/call.h"
#include "server/idle_timer.h"
#include "server/wire.h"

namespace kverdict::server {

// The life of a unary call: admit it, decide it here if it is small and on the pool if it is large,
// and send the answer. It deletes itself.
class UnaryCall final : public grpc::ServerUnaryReactor {
 public:
  // The part that knows the types: it calls Parse, decides, calls Respond and records.
  using Handler = absl::StatusOr<Attempt> (*)(UnaryCall&);

  static grpc::ServerUnaryReactor* Start(const Method& method, grpc::CallbackServerContext& context,
                                         const grpc::ByteBuffer& request,
                                         grpc::ByteBuffer& response, Handler handler);

  Call& call() { return call_; }
  absl::Status Parse(google::protobuf::Message& request);
  absl::Status Respond(const google::protobuf::Message& response);

 private:
  UnaryCall(const Method& method, grpc::CallbackServerContext& context,
            const grpc::ByteBuffer& request, grpc::ByteBuffer& response);

  absl::Status Admit();
  void RunOnPool(Handler handler);
  void EndHere(const absl::Status& status);
  void End(const absl::Status& status);

  void OnDone() override { delete this; }
  // Spares a call with nothing left to wait for a hop between threads, as gRPC does for its own
  // default reactor. That one would not tell us when a long answer has left.
  bool InternalInlineable() override { return released_; }

  Call call_;
  const grpc::ByteBuffer& request_;
  grpc::ByteBuffer& response_;
  bool released_ = false;  // Set only before gRPC knows the reactor.
  std::optional<IdleTimer> idle_timer_;
};

}  // namespace kverdict::server
