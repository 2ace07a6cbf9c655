#include "base/ticker.h"

#include <utility>

namespace kverdict::server {

Ticker::Ticker(absl::Duration period, std::function<void()> tick)
    : thread_([this, period, tick = std::move(tick)] {
        while (!StopsWithin(period)) tick();
      }) {}

Ticker::~Ticker() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  changed_.NotifyAll();
  thread_.join();
}

bool Ticker::StopsWithin(absl::Duration period) {
  const auto deadline = Condition::Clock::now() + absl::ToChronoNanoseconds(period);
  const MutexLock lock(mutex_);
  while (!stopping_) {
    if (!changed_.WaitUntil(mutex_, deadline)) break;
  }
  return stopping_;
}

}  // namespace kverdict::server
