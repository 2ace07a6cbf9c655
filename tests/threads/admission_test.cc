#include "engine/admission.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace kverdict::server {
namespace {

constexpr int64_t kLarge = kSmallCallBytes + 1;

struct AdmissionTest : testing::Test {
  void TearDown() override {
    EXPECT_EQ(limits.calls_in_flight(), 0);
    EXPECT_EQ(metrics.small_calls_in_flight.Value(), 0);
    EXPECT_EQ(metrics.large_calls_in_flight.Value(), 0);
    EXPECT_EQ(metrics.bytes_in_flight.Value(), 0);
  }

  double Refusals(Limit limit) const { return metrics.refusals(limit).Value(); }

  const LimitOptions options = {
      .max_calls = 2, .max_large_calls = 2, .max_bytes_in_flight = 3 * kLarge};
  prometheus::Registry registry;
  LimitMetrics metrics{registry};
  Limits limits{options, metrics};
};

TEST_F(AdmissionTest, ACallThatGrowsGivesUpItsSmallSlotAndStaysLarge) {
  Admission first(limits), second(limits), third(limits);
  ASSERT_TRUE(first.Hold(kSmallCallBytes).ok());
  ASSERT_TRUE(second.Hold(1).ok());
  EXPECT_FALSE(first.is_large());
  EXPECT_TRUE(absl::IsResourceExhausted(third.Hold(1)));
  EXPECT_EQ(Refusals(Limit::kCalls), 1);

  ASSERT_TRUE(first.Hold(kLarge).ok());
  EXPECT_TRUE(third.Hold(1).ok());
  ASSERT_TRUE(first.Hold(1).ok());
  EXPECT_TRUE(first.is_large());
  EXPECT_EQ(metrics.bytes_in_flight.Value(), 1);
}

TEST_F(AdmissionTest, ARefusedCallKeepsWhatItHad) {
  Admission first(limits), second(limits), third(limits);
  ASSERT_TRUE(first.Hold(2 * kLarge).ok());
  ASSERT_TRUE(second.Hold(kLarge).ok());
  EXPECT_FALSE(second.Hold(kLarge + 1).ok());
  EXPECT_EQ(second.bytes(), kLarge);
  EXPECT_EQ(Refusals(Limit::kBytesInFlight), 1);

  ASSERT_TRUE(third.Hold(1).ok());
  EXPECT_FALSE(third.BecomeLarge().ok());
  EXPECT_FALSE(third.is_large());
  EXPECT_EQ(Refusals(Limit::kLargeCalls), 1);
}

TEST_F(AdmissionTest, StreamsLeaveHalfOfTheSlots) {
  Admission stream(limits), other(limits);
  ASSERT_TRUE(stream.OpenStream().ok());
  EXPECT_FALSE(other.OpenStream().ok());
  EXPECT_TRUE(other.Hold(1).ok());
}

TEST_F(AdmissionTest, ThreadsTogetherStayWithinTheLimits) {
  std::atomic<int64_t> bytes = 0;
  std::atomic<int> admitted = 0;
  const auto call_often = [&](int64_t wanted) {
    for (int i = 0; i < 2000; ++i) {
      Admission call(limits);
      if (!call.Hold(1).ok() || !call.Hold(wanted).ok()) continue;
      ++admitted;
      EXPECT_LE(bytes += wanted, options.max_bytes_in_flight);
      std::this_thread::yield();
      bytes -= wanted;
    }
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) thread = std::jthread(call_often, 2 * kLarge);
  threads.clear();
  EXPECT_GT(admitted, 0);
  EXPECT_EQ(admitted + Refusals(Limit::kCalls) + Refusals(Limit::kLargeCalls) +
                Refusals(Limit::kBytesInFlight),
            8000);
}

}  // namespace
}  // namespace kverdict::server
