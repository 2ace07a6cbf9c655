#include "telemetry/log_queue.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string>
#include <thread>

namespace kverdict::server {
namespace {

// The queue takes over the end for writing.
struct Pipe {
  Pipe() { EXPECT_EQ(pipe(ends.data()), 0); }
  Pipe(const Pipe&) = delete;
  ~Pipe() { close(ends[0]); }

  std::string ReadAll() const {
    std::string text;
    std::array<char, 4096> block = {};
    while (true) {
      const ssize_t got = read(ends[0], block.data(), block.size());
      if (got <= 0) break;
      text.append(block.data(), static_cast<size_t>(got));
    }
    return text;
  }

  std::array<int, 2> ends = {};
};

struct LogQueueTest : testing::Test {
  std::atomic<int64_t> dropped = 0;
  const std::function<void(int64_t)> count = [this](int64_t lines) { dropped += lines; };
};

TEST_F(LogQueueTest, WritesTheLinesOfManyThreadsWhole) {
  const Pipe sink;
  {
    LogQueue queue(sink.ends[1], count);
    const auto push_many = [&queue](const char* line) {
      for (int i = 0; i < 500; ++i) queue.Push(line);
    };
    const std::jthread first(push_many, "aaa\n"), second(push_many, "bbb\n");
  }
  const std::string text = sink.ReadAll();
  ASSERT_EQ(text.size(), 4000U);
  for (size_t i = 0; i < text.size(); i += 4) {
    ASSERT_EQ(text.substr(i, 4), text[i] == 'a' ? "aaa\n" : "bbb\n");
  }
  EXPECT_EQ(dropped, 0);
}

TEST_F(LogQueueTest, ABlockedSinkCostsLinesAndHoldsUpNeitherPushNorTheEnd) {
  const Pipe sink;
  const std::string line = std::string(1023, 'x') + "\n";
  constexpr int kLines = 3 * LogQueue::kCapacity / 1024;
  {
    LogQueue queue(sink.ends[1], count);
    for (int i = 0; i < kLines; ++i) queue.Push(line);
  }
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(std::ranges::count(sink.ReadAll(), '\n') + dropped, kLines);
}

TEST_F(LogQueueTest, CountsWhatAFullSinkLoses) {
  {
    LogQueue queue(open("/dev/full", O_WRONLY | O_CLOEXEC), count);
    queue.Push("a\n");
    queue.Push("b\n");
  }
  EXPECT_EQ(dropped, 2);
}

TEST_F(LogQueueTest, ReportsADropOutsideItsLock) {
  const Pipe sink;
  {
    LogQueue queue(sink.ends[1], [&queue](int64_t) { queue.Push("lost\n"); });
    queue.Push("too long\n", /*capacity=*/2);
  }
  EXPECT_EQ(sink.ReadAll(), "lost\n");
}

TEST_F(LogQueueTest, RedirectClosesTheOldSink) {
  const Pipe old_sink, new_sink;
  {
    LogQueue queue(old_sink.ends[1], count);
    queue.Redirect(new_sink.ends[1]);
    EXPECT_EQ(old_sink.ReadAll(), "");
    queue.Push("a\n");
  }
  EXPECT_EQ(new_sink.ReadAll(), "a\n");
}

}  // namespace
}  // namespace kverdict::server
