#include "engine/worker_pool.h"

#include <pthread.h>
#include <unistd.h>

#include <utility>

namespace kverdict::server {

WorkerPool::WorkerPool(int64_t threads) {
  threads_.reserve(static_cast<size_t>(threads));
  for (int64_t i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
}

WorkerPool::~WorkerPool() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  changed_.NotifyAll();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::Submit(std::function<void()> task) {
  const MutexLock lock(mutex_);
  tasks_.push_back(std::move(task));
  changed_.NotifyOne();
}

void WorkerPool::Work() {
  // On Linux this affects only the calling thread. If it is refused, the pool works all the same.
  [[maybe_unused]] const int priority = nice(10);
  pthread_setname_np(pthread_self(), "kverdict-worker");
  while (const std::function<void()> task = Take()) task();
}

std::function<void()> WorkerPool::Take() {
  const MutexLock lock(mutex_);
  while (!stopping_ && tasks_.empty()) changed_.Wait(mutex_);
  if (tasks_.empty()) return nullptr;
  std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

}  // namespace kverdict::server
