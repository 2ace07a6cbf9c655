#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "server/ticker.h"

namespace kverdict::server {

class IdleTimer;

// Looks over every IdleTimer ten times in each timeout.
class IdleWatch {
 public:
  explicit IdleWatch(absl::Duration timeout);

 private:
  friend class IdleTimer;

  void Sweep();

  const std::chrono::nanoseconds timeout_;
  std::mutex mutex_;
  absl::flat_hash_set<IdleTimer*> timers_;
  Ticker ticker_;
};

// Times a call's waits for its client, one after the other. Destroying it waits for a Start or an
// `on_timeout` that is running, so both may use the call that owns it.
class IdleTimer {
 public:
  explicit IdleTimer(IdleWatch& watch);
  ~IdleTimer();

  // Runs `begin_wait`, and `on_timeout` on another thread if Stop does not follow in time.
  void Start(absl::FunctionRef<void()> begin_wait, std::function<void()> on_timeout);

  // Returns false if it came too late: `on_timeout` has run.
  bool Stop();

 private:
  friend class IdleWatch;

  IdleWatch& watch_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point deadline_;
  std::function<void()> on_timeout_;  // Empty while nothing is timed.
};

}  // namespace kverdict::server
