#include "values/interruption.h"

#include <gtest/gtest.h>

#include <thread>

namespace kverdict {
namespace {

constexpr size_t kManySteps = 1'000'000;

TEST(Interruption, AsksRarelyAndStaysInterrupted) {
  int questions = 0;
  const std::function<bool()> third_time = [&] { return ++questions == 3; };
  {
    const InterruptionScope scope(third_time);
    size_t steps = 0;
    while (steps < kManySteps && !Interrupted()) ++steps;
    EXPECT_GT(steps, 3000U);
    EXPECT_TRUE(scope.interrupted());
    EXPECT_TRUE(Interrupted());
    EXPECT_TRUE(InterruptedAfterWriting(kManySteps));
    EXPECT_EQ(questions, 3);
    std::thread([] { EXPECT_FALSE(Interrupted(kManySteps)); }).join();
  }
  EXPECT_FALSE(Interrupted(kManySteps));
}

TEST(Interruption, AnEmptyScopeLeavesTheOuterOneInCharge) {
  const std::function<bool()> always = [] { return true; };
  const std::function<bool()> empty;
  const InterruptionScope outer(always);
  const InterruptionScope inner(empty);
  EXPECT_TRUE(Interrupted(kManySteps));
  EXPECT_TRUE(outer.interrupted());
}

}  // namespace
}  // namespace kverdict
