#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/status.h>

#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/admission.h"
#include "server/decision_log.h"
#include "server/idle_timer.h"
#include "server/log_queue.h"
#include "server/metrics.h"
#include "server/outcome.h"
#include "server/worker_pool.h"

namespace kverdict::server {

// What all calls share.
struct CallResources {
  const Metrics& metrics;
  Limits& limits;
  WorkerPool& pool;
  IdleWatch& idle_watch;
  LogQueue* decision_log;  // Null: off.
};

// A method of the DecisionService.
struct Method {
  const CallResources& resources;
  absl::string_view name;
  const MethodMetrics& metrics;
};

// CANCELLED or DEADLINE_EXCEEDED once nobody waits for the call any more; else OK.
absl::Status Abandoned(const grpc::ServerContextBase& context);

// The bookkeeping of one call, whatever its shape: limits, metrics and the decision log. One thread
// uses it at a time.
class Call {
 public:
  Call(const Method& method, grpc::CallbackServerContext& context);

  const CallResources& resources() const { return method_.resources; }
  Admission& admission() { return admission_; }
  absl::Status Abandoned() const { return server::Abandoned(context_); }

  // Counts and logs a decision. `item` is its index in a batch.
  void Record(const Outcome& outcome, int item = -1);

  // Counts the call as ended with `status`, which it returns in gRPC's form. Call it once.
  grpc::Status Conclude(const absl::Status& status) const;

  // Ends a call whose client does not read. A status could not reach it.
  void CancelAsIdle();

 private:
  const Method& method_;
  grpc::CallbackServerContext& context_;
  const MethodMetrics::Clock::time_point start_;
  Admission admission_;
  std::unique_ptr<DecisionLog> log_;
};

}  // namespace kverdict::server
