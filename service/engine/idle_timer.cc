#include "engine/idle_timer.h"

#include <thread>
#include <utility>
#include <vector>

namespace kverdict::server {

using Clock = Condition::Clock;

class IdleWatch::Wait {
 public:
  void Begin(Clock::time_point deadline, absl::FunctionRef<void()> begin_wait,
             std::function<void()> on_timeout) {
    {
      const MutexLock lock(mutex_);
      deadline_ = deadline;
      on_timeout_.swap(on_timeout);
      ++beginning_;
    }
    begin_wait();
    const MutexLock lock(mutex_);
    --beginning_;
  }

  // Returns the callback, so that it is destroyed outside the lock.
  std::function<void()> Disarm() {
    const MutexLock lock(mutex_);
    return std::exchange(on_timeout_, nullptr);
  }

  void FireIfDue(Clock::time_point now) {
    std::function<void()> on_timeout;
    {
      const MutexLock lock(mutex_);
      if (!on_timeout_ || beginning_ > 0 || now < deadline_) return;
      on_timeout.swap(on_timeout_);
      firing_on_ = std::this_thread::get_id();
    }
    std::exchange(on_timeout, nullptr)();
    const MutexLock lock(mutex_);
    firing_on_ = {};
    fired_.NotifyAll();
  }

  void AwaitFiring() {
    const MutexLock lock(mutex_);
    while (firing_on_ != std::thread::id() && firing_on_ != std::this_thread::get_id()) {
      fired_.Wait(mutex_);
    }
  }

 private:
  Mutex mutex_;
  Condition fired_;
  Clock::time_point deadline_ ABSL_GUARDED_BY(mutex_);
  std::function<void()> on_timeout_ ABSL_GUARDED_BY(mutex_);  // Empty while nothing is timed.
  // A wait can end, and the next begin, before the first `begin_wait` has returned.
  int beginning_ ABSL_GUARDED_BY(mutex_) = 0;
  std::thread::id firing_on_ ABSL_GUARDED_BY(mutex_);
};

IdleWatch::IdleWatch(absl::Duration timeout)
    : timeout_(absl::ToChronoNanoseconds(timeout)), ticker_(timeout / 10, [this] { Sweep(); }) {}

void IdleWatch::Sweep() {
  std::vector<std::shared_ptr<Wait>> waits;
  {
    const MutexLock lock(mutex_);
    waits.assign(waits_.begin(), waits_.end());
  }
  const Clock::time_point now = Clock::now();
  for (const std::shared_ptr<Wait>& wait : waits) wait->FireIfDue(now);
}

IdleTimer::IdleTimer(IdleWatch& watch) : watch_(watch), wait_(std::make_shared<IdleWatch::Wait>()) {
  const MutexLock lock(watch_.mutex_);
  watch_.waits_.insert(wait_);
}

IdleTimer::~IdleTimer() {
  Stop();
  wait_->AwaitFiring();
  const MutexLock lock(watch_.mutex_);
  watch_.waits_.erase(wait_);
}

void IdleTimer::Start(absl::FunctionRef<void()> begin_wait, std::function<void()> on_timeout) {
  // The copy outlives this timer, which `begin_wait` may hand to a thread that destroys it.
  std::shared_ptr<IdleWatch::Wait>(wait_)->Begin(Clock::now() + watch_.timeout_, begin_wait,
                                                 std::move(on_timeout));
}

bool IdleTimer::Stop() { return wait_->Disarm() != nullptr; }

}  // namespace kverdict::server
