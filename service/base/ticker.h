#pragma once

#include <functional>
#include <thread>

#include "absl/time/time.h"
#include "base/mutex.h"

namespace kverdict::server {

// Calls `tick` once a period, on a thread of its own, until destroyed.
class Ticker {
 public:
  Ticker(absl::Duration period, std::function<void()> tick);
  // Waits for a tick that is running.
  ~Ticker();

 private:
  bool StopsWithin(absl::Duration period) ABSL_LOCKS_EXCLUDED(mutex_);

  Mutex mutex_;
  Condition changed_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace kverdict::server
