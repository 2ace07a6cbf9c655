#include "engine/call.h"

namespace kverdict::server {
namespace {

Caller Identify(CallContext& context) {
  constexpr const char* kRequestIdHeader = "x-request-id";
  Caller caller = {.request_id = context.Header(kRequestIdHeader),
                   .traceparent = context.Header("traceparent"),
                   .peer = context.Peer(),
                   .client = context.ClientName(),
                   .subject = context.Header("x-kverdict-subject")};
  if (caller.request_id.empty()) {
    caller.request_id = NewRequestId();
    context.ReturnHeader(kRequestIdHeader, caller.request_id);
  }
  return caller;
}

}  // namespace

Call::Call(const Method& method, CallContext& context)
    : method_(method),
      context_(context),
      start_(method.metrics.Started()),
      admission_(method.engine.limits()) {}

void Call::Record(const Outcome& outcome, int item) {
  engine().metrics().Count(outcome);
  LogQueue* queue = engine().decision_log();
  if (queue == nullptr) return;
  if (log_ == nullptr)
    log_ = std::make_unique<DecisionLog>(*queue, Identify(context_), method_.name);
  log_->Write(outcome, item);
}

void Call::Conclude(const absl::Status& status) const {
  method_.metrics.Handled(status.code(), start_);
}

void Call::CancelAsIdle() const {
  engine().limits().IdleTimeout().IgnoreError();
  context_.Cancel();
}

}  // namespace kverdict::server
