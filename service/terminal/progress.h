#pragma once

#include <optional>
#include <string>
#include <thread>

#include "base/mutex.h"

namespace kverdict {

// A line on standard error that appears when work takes long. On a terminal it is kept up to date
// and erased at the end; elsewhere it is written once.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // While it is empty, as at first, nothing is shown.
  void Set(std::string activity);

 private:
  void Report();
  // The activity at that time. Nothing if the work ends before.
  std::optional<std::string> ActivityAt(server::Condition::Clock::time_point time);

  server::Mutex mutex_;
  server::Condition finishing_;
  bool finished_ ABSL_GUARDED_BY(mutex_) = false;
  std::string activity_ ABSL_GUARDED_BY(mutex_);
  std::thread reporter_;
};

}  // namespace kverdict
