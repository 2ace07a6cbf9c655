#include "server/call.h"

#include <chrono>
#include <string>

#include "status_details.h"

namespace kverdict::server {

absl::Status Abandoned(const grpc::ServerContextBase& context) {
  // A client cancels at its deadline, which is a little before ours: the time left is rounded up
  // and spends time in transit.
  constexpr std::chrono::milliseconds kDeadlineSkew(100);
  const bool cancelled = context.IsCancelled();
  const auto now = std::chrono::system_clock::now();
  if ((cancelled ? now + kDeadlineSkew : now) >= context.deadline()) {
    return absl::DeadlineExceededError("the deadline has passed");
  }
  return cancelled ? absl::CancelledError("the call was cancelled") : absl::OkStatus();
}

Call::Call(const Method& method, grpc::CallbackServerContext& context)
    : method_(method),
      context_(context),
      start_(method.metrics.Started()),
      admission_(method.resources.limits) {}

void Call::Record(const Outcome& outcome, int item) {
  resources().metrics.Count(outcome);
  LogQueue* queue = resources().decision_log;
  if (queue == nullptr) return;
  if (log_ == nullptr) log_ = std::make_unique<DecisionLog>(*queue, context_, method_.name);
  log_->Write(outcome, item);
}

grpc::Status Call::Conclude(const absl::Status& status) const {
  method_.metrics.Handled(status.code(), start_);
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message()),
          service::StatusDetails(status)};
}

void Call::CancelAsIdle() {
  resources().limits.IdleTimeout().IgnoreError();
  context_.TryCancel();
}

}  // namespace kverdict::server
