#include "telemetry/log.h"

#include <google/protobuf/stubs/common.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "base/mutex.h"

// It moved from a log of its own to Abseil's.
#define KVERDICT_PROTOBUF_HAS_OWN_LOG (GOOGLE_PROTOBUF_VERSION < 4022000)

#if KVERDICT_PROTOBUF_HAS_OWN_LOG
#include <google/protobuf/stubs/logging.h>
#else
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#endif

namespace kverdict::server {
namespace {

// The libraries' hooks take no argument, and their threads outlive the Log.
Mutex hook_mutex;
Log* hooked_log ABSL_GUARDED_BY(hook_mutex) = nullptr;

#if KVERDICT_PROTOBUF_HAS_OWN_LOG
void HookProtobufLog() {
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& message) {
        WriteLibraryLine(level != google::protobuf::LOGLEVEL_INFO, message);
      });
}
#else
void HookProtobufLog() {
  struct Sink : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      WriteLibraryLine(entry.log_severity() != absl::LogSeverity::kInfo, entry.text_message());
    }
  };
  absl::InitializeLog();
  // The process ends before a queued fatal line would be written.
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  static auto* const sink = new Sink;
  absl::AddLogSink(sink);
}
#endif

void SetHookedLog(Log* log) {
  const MutexLock lock(hook_mutex);
  hooked_log = log;
}

}  // namespace

void WriteLibraryLine(bool is_problem, absl::string_view message) {
  JsonLine line(is_problem ? "warning" : "info", message);
  line.Text("source", "library");
  const MutexLock lock(hook_mutex);
  if (hooked_log != nullptr) hooked_log->Write(line);
}

Log::Log(std::function<void(int64_t)> on_drop) : queue_(dup(STDERR_FILENO), std::move(on_drop)) {
  SetHookedLog(this);
  HookProtobufLog();
}

Log::~Log() { SetHookedLog(nullptr); }

void Log::Write(const JsonLine& line) {
  // The extra room keeps a flood of decisions from crowding out a failed reload or a drain.
  constexpr size_t kExtraRoom = size_t{64} << 10;
  queue_.Push(line.ToString(), LogQueue::kCapacity + kExtraRoom);
}

}  // namespace kverdict::server
