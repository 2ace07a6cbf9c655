#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "telemetry/log_queue.h"
#include "telemetry/outcome.h"

namespace kverdict::server {

// Who makes a call, and what its headers say. Each part may be empty, and may be any bytes.
struct Caller {
  std::string request_id;
  std::string traceparent;
  std::string peer;
  std::string client;
  std::string subject;
};

// For a caller that has sent none.
std::string NewRequestId();

// Writes the decisions of one call, a line each. A line holds names, ids and outcomes, and never a
// fact or a message: those can quote a container's environment or arguments.
class DecisionLog {
 public:
  DecisionLog(LogQueue& queue, Caller caller, absl::string_view method);

  // `item` is the index in a batch, or negative.
  void Write(const Outcome& outcome, int item);

 private:
  LogQueue& queue_;
  absl::string_view method_;
  Caller caller_;
  std::string trace_id_;
};

}  // namespace kverdict::server
