#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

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

  std::mutex mutex_;
  std::condition_variable finishing_;
  bool finished_ = false;
  std::string activity_;
  std::thread reporter_;
};

}  // namespace kverdict
