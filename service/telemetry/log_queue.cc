#include "telemetry/log_queue.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <string>
#include <utility>

#include "base/mutex.h"

namespace kverdict::server {
namespace {

// After a write, lines gather for this long, so that a busy server wakes the writer rarely.
constexpr std::chrono::milliseconds kGatherTime(2);

// Returns the part of `text` that could not be written.
absl::string_view WriteAll(int descriptor, absl::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written > 0) {
      text.remove_prefix(static_cast<size_t>(written));
    } else if (written < 0 && errno == EAGAIN) {
      pollfd writable = {.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (written == 0 || errno != EINTR) {
      break;
    }
  }
  return text;
}

}  // namespace

struct LogQueue::State {
  State(int file, std::function<void(int64_t)> count)
      : descriptor(file), on_drop(std::move(count)) {}

  // Waits for lines. False: the queue is closing and has none left.
  bool Take(std::string& lines) {
    lines.clear();
    const MutexLock lock(mutex);
    while (!closing && waiting.empty()) changed.Wait(mutex);
    lines.swap(waiting);
    return !lines.empty();
  }

  void ReportLoss(int64_t lines) {
    {
      const MutexLock lock(mutex);
      if (abandoned) return;
      reporting = true;
    }
    on_drop(lines);
    const MutexLock lock(mutex);
    reporting = false;
    changed.NotifyAll();
  }

  // Whether the writer has ended in time. If not, it calls `on_drop` no more.
  bool Close() {
    const auto deadline = Condition::Clock::now() + std::chrono::seconds(1);
    const MutexLock lock(mutex);
    closing = true;
    changed.NotifyAll();
    while (!closed) {
      if (!changed.WaitUntil(mutex, deadline)) break;
    }
    abandoned = true;
    while (reporting) changed.Wait(mutex);
    return closed;
  }

  const int descriptor;
  const std::function<void(int64_t)> on_drop;
  Mutex mutex;
  Condition changed;
  std::string waiting ABSL_GUARDED_BY(mutex);
  bool closing ABSL_GUARDED_BY(mutex) = false;
  bool closed ABSL_GUARDED_BY(mutex) = false;
  bool reporting ABSL_GUARDED_BY(mutex) = false;
  bool abandoned ABSL_GUARDED_BY(mutex) = false;
};

LogQueue::LogQueue(int descriptor, std::function<void(int64_t)> on_drop)
    : state_(std::make_shared<State>(descriptor, std::move(on_drop))),
      writer_([state = state_] { WriteUntilClosed(*state); }) {}

LogQueue::~LogQueue() {
  if (state_->Close()) {
    writer_.join();
  } else {
    writer_.detach();
  }
}

void LogQueue::Push(absl::string_view line, size_t capacity) {
  State& state = *state_;
  {
    const MutexLock lock(state.mutex);
    if (state.waiting.size() + line.size() <= capacity) {
      if (state.waiting.empty()) state.changed.NotifyAll();
      state.waiting.append(line.data(), line.size());
      return;
    }
  }
  state.on_drop(1);
}

void LogQueue::Redirect(int descriptor) {
  dup3(descriptor, state_->descriptor, O_CLOEXEC);
  close(descriptor);
}

void LogQueue::WriteUntilClosed(State& state) {
  bool mid_line = false;  // A failed write left half a line, which must not spoil the next.
  for (std::string lines; state.Take(lines);) {
    mid_line = mid_line && !WriteAll(state.descriptor, "\n").empty();
    const absl::string_view lost = mid_line ? lines : WriteAll(state.descriptor, lines);
    if (lost.size() < lines.size()) mid_line = lines[lines.size() - lost.size() - 1] != '\n';
    if (!lost.empty()) state.ReportLoss(std::count(lost.begin(), lost.end(), '\n'));
    std::this_thread::sleep_for(kGatherTime);
  }
  close(state.descriptor);
  const MutexLock lock(state.mutex);
  state.closed = true;
  state.changed.NotifyAll();
}

}  // namespace kverdict::server
