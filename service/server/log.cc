#include "server/log.h"

#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>
#include <grpcpp/version_info.h>
#include <unistd.h>

#include <mutex>
#include <string>
#include <utility>

// Each library moved from a log of its own to Abseil's.
#define KVERDICT_GRPC_HAS_OWN_LOG (GRPC_CPP_VERSION_MINOR < 65)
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
std::mutex hooked_log_mutex;
Log* hooked_log = nullptr;

void WriteLibraryLine(bool is_problem, absl::string_view message) {
  const std::lock_guard lock(hooked_log_mutex);
  if (hooked_log == nullptr) return;
  hooked_log->Write(JsonLine(is_problem ? "warning" : "info", message).Text("source", "library"));
}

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

void HookGrpcLog() {
#if KVERDICT_GRPC_HAS_OWN_LOG
  gpr_set_log_function([](gpr_log_func_args* entry) {
    WriteLibraryLine(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->message);
  });
#endif
}

void SetHookedLog(Log* log) {
  const std::lock_guard lock(hooked_log_mutex);
  hooked_log = log;
}

}  // namespace

Log::Log(std::function<void(int64_t)> on_drop) : queue_(dup(STDERR_FILENO), std::move(on_drop)) {
  SetHookedLog(this);
  HookProtobufLog();
  HookGrpcLog();
}

Log::~Log() { SetHookedLog(nullptr); }

void Log::Write(const JsonLine& line) {
  // The extra room keeps a flood of decisions from crowding out a failed reload or a drain.
  constexpr size_t kExtraRoom = size_t{64} << 10;
  queue_.Push(line.ToString(), LogQueue::kCapacity + kExtraRoom);
}

}  // namespace kverdict::server
