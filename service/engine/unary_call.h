#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <optional>

#include "absl/status/status.h"
#include "engine/call.h"
#include "engine/transport.h"

namespace kverdict::server {

// A call of one request and one response. A transport calls AnswerHere, then AnswerOnPool if need
// be, then call().Conclude; sends the reply; and destroys this once the reply has left.
class UnaryCall {
 public:
  // `method` must have a handler. All four must outlive the call.
  UnaryCall(const Method& method, CallContext& context, Received& request, Reply& reply)
      : call_(method, context), handler_(method.handler), request_(request), reply_(reply) {}

  // Admits the call, and answers or refuses it on this thread. Nothing: it is one for the pool.
  std::optional<absl::Status> AnswerHere();

  // `done` runs on a worker, and may destroy the call.
  void AnswerOnPool(std::function<void(const absl::Status&)> done);

  // Whether a call that AnswerHere has ended with `status` holds so little that it should be
  // destroyed before its reply is sent. In a flood, a transport takes in thousands of calls before
  // it learns that the first answer has left. If those counted, the rest would be refused for
  // nothing.
  bool IsBrief(const absl::Status& status) const;

  Call& call() { return call_; }

  // For handlers.
  absl::Status Parse(google::protobuf::Message& request);
  // `wire_bytes` is what response.ByteSizeLong() has just returned.
  absl::Status Respond(const google::protobuf::Message& response, size_t wire_bytes);

 private:
  absl::Status Admit();

  Call call_;
  const UnaryHandler handler_;
  Received& request_;
  Reply& reply_;
};

}  // namespace kverdict::server
