#include "live/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "input/files.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

constexpr size_t kDiagnosticBytes = size_t{16} << 10;

absl::StatusOr<pid_t> Spawn(std::vector<std::string>& arguments, int output, int diagnostics) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  if (const int error = posix_spawn_file_actions_init(&actions); error != 0) {
    return SystemError(error);
  }
  pid_t child = 0;
  int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, diagnostics, STDERR_FILENO);
  if (error == 0) error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return SystemError(error);
  return child;
}

bool Succeeds(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return false;
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

bool IsOnPath(absl::string_view program) {
  // As for posix_spawnp, an unset PATH has a default and an empty entry is the working directory.
  const char* const path = std::getenv("PATH");
  for (const absl::string_view entry :
       absl::StrSplit(path == nullptr ? "/bin:/usr/bin" : path, ':')) {
    const std::string file = absl::StrCat(entry, entry.empty() ? "" : "/", program);
    struct stat status{};
    if (stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
        access(file.c_str(), X_OK) == 0) {
      return true;
    }
  }
  return false;
}

absl::StatusOr<Finished> RunProcess(std::vector<std::string> arguments, Diagnostics diagnostics) {
  // A file in memory, since a second pipe could fill while the first is being read.
  const int captured = memfd_create("diagnostics", MFD_CLOEXEC);
  if (captured < 0) return SystemError(errno);
  const absl::Cleanup close_captured = [captured] { close(captured); };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError(errno);

  const absl::StatusOr<pid_t> child =
      Spawn(arguments, ends[1], diagnostics == Diagnostics::kShown ? STDERR_FILENO : captured);
  close(ends[1]);
  InputBudget budget;
  absl::StatusOr<Buffer> output = ReadText(
      {}, 0, budget, [&ends](char* into, size_t room) { return ReadSome(ends[0], into, room); });
  close(ends[0]);  // Ends a child that still writes.
  if (!child.ok()) return child.status();
  const bool succeeded = Succeeds(*child);
  if (!output.ok()) return output.status();

  Finished finished{succeeded, *std::move(output), {}};
  lseek(captured, 0, SEEK_SET);
  KVERDICT_RETURN_IF_ERROR(finished.diagnostics.FillTo(
      kDiagnosticBytes,
      [captured](char* into, size_t room) { return ReadSome(captured, into, room); }));
  return finished;
}

}  // namespace kverdict::cli
