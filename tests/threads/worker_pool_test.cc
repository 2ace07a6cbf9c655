#include "engine/worker_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <latch>
#include <memory>
#include <thread>
#include <vector>

namespace kverdict::server {
namespace {

TEST(WorkerPool, RunsAllThatIsQueuedInOrderBeforeItEnds) {
  std::vector<int> order;
  {
    WorkerPool pool(1);
    for (int i = 0; i < 3; ++i) pool.Submit([&order, i] { order.push_back(i); });
  }
  EXPECT_EQ(order, (std::vector{0, 1, 2}));
}

TEST(WorkerPool, RunsAsManyTasksAtOnceAsItHasThreads) {
  std::latch all_running(3);
  WorkerPool pool(3);
  for (int i = 0; i < 3; ++i) pool.Submit([&] { all_running.arrive_and_wait(); });
}

TEST(WorkerPool, RunsAndFreesATaskOutsideItsLock) {
  std::promise<void> last;
  WorkerPool pool(1);
  const auto submit_last = [&](void*) { pool.Submit([&] { last.set_value(); }); };
  pool.Submit([&] { pool.Submit([held = std::shared_ptr<void>(nullptr, submit_last)] {}); });
  last.get_future().wait();
}

TEST(WorkerPool, LosesNoTaskOfManyThreads) {
  std::atomic<int> done = 0;
  {
    WorkerPool pool(2);
    const auto submit_many = [&] {
      for (int i = 0; i < 1000; ++i) pool.Submit([&done] { ++done; });
    };
    const std::jthread first(submit_many), second(submit_many), third(submit_many);
  }
  EXPECT_EQ(done, 3000);
}

}  // namespace
}  // namespace kverdict::server
