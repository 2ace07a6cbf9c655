#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <unordered_set>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "base/mutex.h"
#include "base/ticker.h"

namespace kverdict::server {

// Looks over every IdleTimer ten times in each timeout. It must outlive them.
class IdleWatch {
 public:
  explicit IdleWatch(absl::Duration timeout);

 private:
  friend class IdleTimer;
  // A timer's state. It is shared, since a call can end while Start or Sweep is still at work.
  class Wait;

  void Sweep() ABSL_LOCKS_EXCLUDED(mutex_);

  const std::chrono::nanoseconds timeout_;
  Mutex mutex_;
  std::unordered_set<std::shared_ptr<Wait>> waits_ ABSL_GUARDED_BY(mutex_);
  Ticker ticker_;
};

// Times a call's waits for its client, one after the other. No callback runs under a lock, and
// each may stop, start or destroy the timer.
class IdleTimer {
 public:
  explicit IdleTimer(IdleWatch& watch);
  IdleTimer(const IdleTimer&) = delete;
  IdleTimer& operator=(const IdleTimer&) = delete;
  // Waits for an `on_timeout` on another thread, which may so use the call that owns the timer.
  ~IdleTimer();

  // Runs `begin_wait`. Once that has returned, runs `on_timeout` on the watch's thread if Stop does
  // not follow in time.
  void Start(absl::FunctionRef<void()> begin_wait, std::function<void()> on_timeout);

  // Returns false if it came too late: `on_timeout` has run, or is running.
  bool Stop();

 private:
  IdleWatch& watch_;
  const std::shared_ptr<IdleWatch::Wait> wait_;
};

}  // namespace kverdict::server
