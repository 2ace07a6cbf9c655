#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <thread>

#include "absl/strings/string_view.h"

namespace kverdict::server {

// Writes lines to a file descriptor from a thread of its own, so that a blocked or full sink costs
// lines and never time. Safe from any thread.
class LogQueue {
 public:
  static constexpr size_t kCapacity = size_t{4} << 20;

  // Takes over `descriptor`. `on_drop` gets the number of lines that were lost, from any thread,
  // and never once the queue is destroyed.
  LogQueue(int descriptor, std::function<void(int64_t)> on_drop);
  // Waits a second at most for the lines that are still queued.
  ~LogQueue();

  // Queues `line`, which ends in a newline, unless more than `capacity` bytes would then wait.
  void Push(absl::string_view line, size_t capacity = kCapacity);

  // Takes over `descriptor`, and writes there from the next write on.
  void Redirect(int descriptor);

 private:
  // Shared with the thread, which outlives the queue when it is stuck in write().
  struct State;
  static void WriteUntilClosed(State& state);

  const std::shared_ptr<State> state_;
  std::thread writer_;
};

}  // namespace kverdict::server
