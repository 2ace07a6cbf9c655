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
    const server::MutexLock lock(mutex_);
    finished_ = true;
  }
  finishing_.NotifyOne();
  reporter_.join();
}

void Progress::Set(std::string activity) {
  const server::MutexLock lock(mutex_);
  activity_ = std::move(activity);
}

std::optional<std::string> Progress::ActivityAt(server::Condition::Clock::time_point time) {
  const server::MutexLock lock(mutex_);
  while (!finished_) {
    if (!finishing_.WaitUntil(mutex_, time)) return activity_;
  }
  return std::nullopt;
}

void Progress::Report() {
  constexpr int kSecondsBeforeLogging = 3;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const size_t room = Terminal::Of(STDERR_FILENO).width - 1;
  std::string erase;
  const auto start = server::Condition::Clock::now();
  for (int seconds = 1;; ++seconds) {
    const std::optional<std::string> activity = ActivityAt(start + std::chrono::seconds(seconds));
    if (!activity.has_value()) break;
    if (activity->empty()) continue;
    std::string line = absl::StrCat("kverdict: ", seconds, "s, ", Printable(*activity));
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
