#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "engine/admission.h"
#include "engine/engine.h"
#include "engine/transport.h"
#include "telemetry/decision_log.h"
#include "telemetry/metrics.h"

namespace kverdict::server {

// The bookkeeping of one call, whatever its shape and transport: limits, metrics and the decision
// log. One thread uses it at a time. It holds its share of the limits until it is destroyed.
class Call {
 public:
  Call(const Method& method, CallContext& context);

  const Method& method() const { return method_; }
  Engine& engine() const { return method_.engine; }
  Admission& admission() { return admission_; }
  absl::Status Abandoned() const { return context_.Abandoned(); }

  // Counts and logs a decision. `item` is its index in a batch.
  void Record(const Outcome& outcome, int item = -1);

  // Counts the call as ended with `status`. Call it once.
  void Conclude(const absl::Status& status) const;

  // Ends a call whose client does not read. A status could not reach it. Safe from any thread.
  void CancelAsIdle() const;

 private:
  const Method& method_;
  CallContext& context_;
  const MethodMetrics::Clock::time_point start_;
  Admission admission_;
  std::unique_ptr<DecisionLog> log_;
};

}  // namespace kverdict::server
