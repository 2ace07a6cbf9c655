#include "server/idle_timer.h"

#include <utility>

namespace kverdict::server {

IdleWatch::IdleWatch(absl::Duration timeout)
    : timeout_(absl::ToChronoNanoseconds(timeout)), ticker_(timeout / 10, [this] { Sweep(); }) {}

void IdleWatch::Sweep() {
  const auto now = std::chrono::steady_clock::now();
  const std::lock_guard lock(mutex_);
  for (IdleTimer* timer : timers_) {
    // A timer that is locked is being started or stopped, so its call is not idle.
    const std::unique_lock timer_lock(timer->mutex_, std::try_to_lock);
    if (timer_lock && timer->on_timeout_ && now >= timer->deadline_) {
      std::exchange(timer->on_timeout_, nullptr)();
    }
  }
}

IdleTimer::IdleTimer(IdleWatch& watch) : watch_(watch) {
  const std::lock_guard lock(watch_.mutex_);
  watch_.timers_.insert(this);
}

IdleTimer::~IdleTimer() {
  Stop();
  const std::lock_guard lock(watch_.mutex_);
  watch_.timers_.erase(this);
}

void IdleTimer::Start(absl::FunctionRef<void()> begin_wait, std::function<void()> on_timeout) {
  const std::lock_guard lock(mutex_);
  deadline_ = std::chrono::steady_clock::now() + watch_.timeout_;
  on_timeout_ = std::move(on_timeout);
  begin_wait();
}

bool IdleTimer::Stop() {
  const std::lock_guard lock(mutex_);
  return std::exchange(on_timeout_, nullptr) != nullptr;
}

}  // namespace kverdict::server
