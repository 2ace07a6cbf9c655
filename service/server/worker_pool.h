#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace kverdict::server {

// The threads that decide large calls, so that gRPC's own stay free for small ones. They run at a
// lower priority for the same reason. A call has one task here at most, so --max-large-calls bounds
// the queue.
class WorkerPool {
 public:
  explicit WorkerPool(int64_t threads);
  // Runs the tasks that are still queued.
  ~WorkerPool();

  void Submit(std::function<void()> task);

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace kverdict::server
