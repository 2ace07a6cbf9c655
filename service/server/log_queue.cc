#include "server/log_queue.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <utility>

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
  int descriptor = -1;
  std::mutex mutex;
  std::condition_variable changed;
  std::function<void(int64_t)> on_drop;
  std::string waiting;
  bool closing = false;
  bool closed = false;
};

LogQueue::LogQueue(int descriptor, std::function<void(int64_t)> on_drop)
    : state_(std::make_shared<State>()) {
  state_->descriptor = descriptor;
  state_->on_drop = std::move(on_drop);
  writer_ = std::thread(WriteUntilClosed, state_);
}

LogQueue::~LogQueue() {
  std::unique_lock lock(state_->mutex);
  state_->closing = true;
  state_->changed.notify_all();
  if (state_->changed.wait_for(lock, std::chrono::seconds(1), [this] { return state_->closed; })) {
    writer_.join();
  } else {
    state_->on_drop = [](int64_t) {};
    writer_.detach();
  }
}

void LogQueue::Push(absl::string_view line, size_t capacity) {
  const std::lock_guard lock(state_->mutex);
  if (state_->waiting.size() + line.size() > capacity) return state_->on_drop(1);
  if (state_->waiting.empty()) state_->changed.notify_all();
  state_->waiting.append(line.data(), line.size());
}

void LogQueue::Redirect(int descriptor) {
  dup3(descriptor, state_->descriptor, O_CLOEXEC);
  close(descriptor);
}

void LogQueue::WriteUntilClosed(const std::shared_ptr<State>& state) {
  std::string lines;
  bool mid_line = false;  // A failed write left half a line, which must not spoil the next.
  std::unique_lock lock(state->mutex);
  while (true) {
    state->changed.wait(lock, [&] { return state->closing || !state->waiting.empty(); });
    if (state->waiting.empty()) break;
    lines.clear();
    lines.swap(state->waiting);
    lock.unlock();

    mid_line = mid_line && !WriteAll(state->descriptor, "\n").empty();
    const absl::string_view lost = mid_line ? lines : WriteAll(state->descriptor, lines);
    if (lost.size() < lines.size()) mid_line = lines[lines.size() - lost.size() - 1] != '\n';
    const int64_t lost_lines = std::count(lost.begin(), lost.end(), '\n');
    std::this_thread::sleep_for(kGatherTime);

    lock.lock();
    if (lost_lines > 0) state->on_drop(lost_lines);
  }
  close(state->descriptor);
  state->closed = true;
  state->changed.notify_all();
}

}  // namespace kverdict::server
