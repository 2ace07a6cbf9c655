#pragma once

#include <grpcpp/server_context.h>

#include <string>

#include "absl/strings/string_view.h"
#include "server/log_queue.h"
#include "server/outcome.h"

namespace kverdict::server {

// Writes the decisions of one call, a line each. A line holds names, ids and outcomes, and never a
// fact or a message: those can quote a container's environment or arguments.
class DecisionLog {
 public:
  // Returns a generated request id to the caller, in the trailers of `context`.
  DecisionLog(LogQueue& queue, grpc::CallbackServerContext& context, absl::string_view method);

  // `item` is the index in a batch, or negative.
  void Write(const Outcome& outcome, int item);

 private:
  LogQueue& queue_;
  absl::string_view method_;
  std::string request_id_;
  std::string trace_id_;
  std::string peer_;
  std::string client_;
  std::string callers_subject_;
};

}  // namespace kverdict::server
