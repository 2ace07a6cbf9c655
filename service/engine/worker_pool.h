#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "base/mutex.h"

namespace kverdict::server {

// The threads that decide large calls, so that the transport's own stay free for small ones. They
// run at a lower priority for the same reason. A call has one task here at most, so
// --max-large-calls bounds the queue.
class WorkerPool {
 public:
  explicit WorkerPool(int64_t threads);
  // Runs the tasks that are still queued.
  ~WorkerPool();

  void Submit(std::function<void()> task) ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  void Work();
  // Waits for a task. Empty: the pool is stopping and has none left.
  std::function<void()> Take() ABSL_LOCKS_EXCLUDED(mutex_);

  Mutex mutex_;
  Condition changed_;
  std::deque<std::function<void()>> tasks_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_;
};

}  // namespace kverdict::server
