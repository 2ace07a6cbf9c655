#pragma once

#include <cstdint>
#include <functional>

#include "telemetry/json_line.h"
#include "telemetry/log_queue.h"

namespace kverdict::server {

// The server's log: JSON lines on stderr. While it lives, what libraries have to say goes
// through it too: they would write plain text, and from the thread of a call. One to a process.
class Log {
 public:
  explicit Log(std::function<void(int64_t)> on_drop);
  ~Log();

  void Write(const JsonLine& line);

  // For a decision log that shares stderr.
  LogQueue& queue() { return queue_; }

 private:
  LogQueue queue_;
};

// For a library's hook. Does nothing unless a Log lives.
void WriteLibraryLine(bool is_problem, absl::string_view message);

}  // namespace kverdict::server
