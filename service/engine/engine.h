#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/ticker.h"
#include "decisions/descriptor.h"
#include "engine/admission.h"
#include "engine/idle_timer.h"
#include "engine/worker_pool.h"
#include "telemetry/log_queue.h"
#include "telemetry/metrics.h"

namespace kverdict::server {

class Engine;
class UnaryCall;

// How an attempt to answer a call has ended, if not with an error.
enum class Attempt : uint8_t {
  kAnswered,
  kNeedsPool,  // Too much for a receiving thread. The call is now large: start again on the pool.
};

// The part of a unary call that knows the types: it parses, decides, responds and records.
using UnaryHandler = absl::StatusOr<Attempt> (*)(UnaryCall&);

// A method of the DecisionService.
struct Method {
  Engine& engine;
  absl::string_view name;
  const MethodMetrics& metrics;
  UnaryHandler handler = nullptr;               // Null for DecideObjects, which is an ObjectsCall.
  const decisions::Traits* decision = nullptr;  // Of a typed RPC.
};

// What the calls of all transports share. It must outlive them. Safe from any thread.
class Engine {
 public:
  // `decision_log` may be null.
  Engine(const LimitOptions& options, Metrics& metrics, LogQueue* decision_log);

  // By a name such as "BatchDecide". Null if there is none.
  const Method* FindMethod(absl::string_view name) const;

  const Metrics& metrics() const { return metrics_; }
  LogQueue* decision_log() const { return decision_log_; }
  Limits& limits() { return limits_; }
  IdleWatch& idle_watch() { return idle_watch_; }
  WorkerPool& pool() { return pool_; }

 private:
  const Metrics& metrics_;
  LogQueue* const decision_log_;
  std::vector<Method> methods_;
  Limits limits_;
  Ticker memory_release_;
  IdleWatch idle_watch_;
  WorkerPool pool_;  // Last, since its tasks use the others.
};

}  // namespace kverdict::server
