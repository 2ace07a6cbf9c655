#include "terminal/progress.h"

#include <unistd.h>

#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "terminal/terminal.h"

namespace kverdict {

Progress::Progress() : reporter_([this] { Report(); }) {}

Progress::~Progress() {
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  reporter_.join();
}

void Progress::Set(std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
}

void Progress::Report() {
  constexpr int kSecondsBeforeLogging = 3;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const size_t room = Terminal::Of(STDERR_FILENO).width - 1;
  std::string erase;
  std::unique_lock lock(mutex_);
  const auto finished = [this] { return finished_; };
  for (int seconds = 1; !finishing_.wait_for(lock, std::chrono::seconds(1), finished); ++seconds) {
    if (activity_.empty()) continue;
    std::string line = absl::StrCat("kverdict: ", seconds, "s, ", Printable(activity_));
    if (on_terminal) {
      // A line that wraps could not be erased.
      while (line.size() > room) line.resize(line.find_last_of(" /"));
      PrintDiagnostic(absl::StrCat(erase, line));
      erase = absl::StrCat("\r", std::string(line.size(), ' '), "\r");
    } else if (seconds >= kSecondsBeforeLogging) {
      return PrintDiagnostic(absl::StrCat(line, "\n"));
    }
  }
  PrintDiagnostic(erase);
}

}  // namespace kverdict
