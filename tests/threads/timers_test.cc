#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "base/ticker.h"
#include "engine/idle_timer.h"

namespace kverdict::server {
namespace {

constexpr absl::Duration kTimeout = absl::Milliseconds(1);

// Returns once the watch has had every chance to fire what was started before.
void AwaitSweeps(IdleWatch& watch) {
  for (int i = 0; i < 2; ++i) {
    std::promise<void> fired;
    IdleTimer timer(watch);
    timer.Start([] {}, [&] { fired.set_value(); });
    fired.get_future().wait();
  }
}

TEST(Ticker, TicksUntilDestroyedAndDoesNotWaitOutItsPeriod) {
  std::promise<void> third;
  int ticks = 0;
  const Ticker slow(absl::Hours(24), [] { FAIL(); });
  const Ticker fast(kTimeout, [&] {
    if (++ticks == 3) third.set_value();
  });
  third.get_future().wait();
}

TEST(IdleTimer, FiresOnceAndThenCannotBeStopped) {
  IdleWatch watch(kTimeout);
  std::atomic<int> timeouts = 0;
  IdleTimer timer(watch);
  timer.Start([] {}, [&] { ++timeouts; });
  AwaitSweeps(watch);
  EXPECT_EQ(timeouts, 1);
  EXPECT_FALSE(timer.Stop());
}

TEST(IdleTimer, DoesNotFireWhileTheWaitBeginsNorAfterStop) {
  IdleWatch watch(kTimeout);
  IdleTimer timer(watch);
  timer.Start(
      [&] {
        AwaitSweeps(watch);
        EXPECT_TRUE(timer.Stop());
      },
      [] { FAIL(); });
  AwaitSweeps(watch);
}

TEST(IdleTimer, EitherCallbackMayDestroyIt) {
  IdleWatch watch(kTimeout);
  auto timer = std::make_unique<IdleTimer>(watch);
  timer->Start([&] { timer.reset(); }, [] { FAIL(); });

  std::promise<void> destroyed;
  timer = std::make_unique<IdleTimer>(watch);
  timer->Start([] {},
               [&] {
                 timer.reset();
                 destroyed.set_value();
               });
  destroyed.get_future().wait();
  AwaitSweeps(watch);
}

// The timeout of a call frees its dump.
TEST(IdleTimer, ASlowTimeoutHoldsUpOnlyTheEndOfItsOwnTimer) {
  IdleWatch watch(kTimeout);
  std::promise<void> firing, proceed;
  bool finished = false;
  auto slow = std::make_unique<IdleTimer>(watch);
  slow->Start([] {},
              [&, allowed = proceed.get_future().share()] {
                firing.set_value();
                allowed.wait();
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
                finished = true;
              });
  firing.get_future().wait();
  {
    IdleTimer other(watch);
    other.Start([] {}, [] { FAIL(); });
    EXPECT_TRUE(other.Stop());
  }
  EXPECT_FALSE(slow->Stop());
  proceed.set_value();
  slow.reset();
  EXPECT_TRUE(finished);
}

TEST(IdleTimer, EachWaitIsEitherStoppedOrTimedOut) {
  IdleWatch watch(absl::Microseconds(100));
  const auto wait_often = [&watch] {
    for (int i = 0; i < 300; ++i) {
      int endings = 0;
      {
        IdleTimer timer(watch);
        timer.Start([] {}, [&endings] { ++endings; });
        std::this_thread::sleep_for(std::chrono::microseconds(i));
        if (timer.Stop()) ++endings;
      }
      ASSERT_EQ(endings, 1);
    }
  };
  const std::jthread first(wait_often), second(wait_often), third(wait_often);
}

}  // namespace
}  // namespace kverdict::server
