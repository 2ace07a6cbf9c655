#include "serve/serve.h"

#include <fcntl.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/version_info.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <optional>
#include <system_error>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/heap.h"
#include "base/ticker.h"
#include "base/version.h"
#include "engine/engine.h"
#include "grpc/decision_service.h"
#include "grpc/library_calls.h"
#include "grpc/listener.h"
#include "grpc/tls_provider.h"
#include "http/api_routes.h"
#include "http/metrics_routes.h"
#include "http/wire/server.h"
#include "telemetry/log.h"
#include "tls/server_context.h"
#include "tls/tls_files.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::server {
namespace {

constexpr int kCannotStart = 2;
// How long calls that were cancelled at --drain-timeout have to notice it.
constexpr absl::Duration kExitGrace = absl::Seconds(2);

// SIGTERM, SIGINT and SIGHUP, blocked in this thread and in all that it starts, and taken by
// waiting.
class Signals {
 public:
  Signals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // Returns early at SIGTERM or SIGINT.
  void WaitUntil(absl::Time deadline, absl::FunctionRef<void()> on_hang_up) const {
    for (absl::Time now = absl::Now(); now < deadline; now = absl::Now()) {
      const timespec left = absl::ToTimespec(std::min(deadline - now, absl::Hours(1)));
      const int signal = sigtimedwait(&signals_, nullptr, &left);
      if (signal == SIGHUP) {
        on_hang_up();
      } else if (signal > 0) {
        return;
      }
    }
  }

 private:
  sigset_t signals_ = {};
};

absl::Status CheckSecurityFlags(const ServeOptions& options) {
  const bool has_tls = !options.tls.cert.empty();
  if (has_tls == options.tls.key.empty()) {
    return absl::InvalidArgumentError("--tls-cert and --tls-key: give both or neither");
  }
  if (!has_tls && !options.tls.client_ca.empty()) {
    return absl::InvalidArgumentError("--tls-client-ca: needs --tls-cert and --tls-key");
  }
  if (has_tls && options.insecure) {
    return absl::InvalidArgumentError("--insecure: cannot be combined with --tls-cert");
  }
  return absl::OkStatus();
}

// Runs `start` on the address in a flag, and names both in any error.
absl::Status ListenOn(const char* flag, const std::string& text,
                      absl::FunctionRef<absl::Status(const Address&)> start) {
  const absl::StatusOr<Address> address = Address::Parse(text);
  absl::Status status = address.ok() ? start(*address) : address.status();
  if (status.ok()) return status;
  return InvalidField(flag, absl::StrCat("cannot listen on ", Echo(text), ": ", status.message()));
}

// Scrapes are few and short, and their thread is their own, so that no load on a call's port can
// hide from the metrics.
constexpr http::ServerOptions kMetricsServer = {.threads = 1,
                                                .max_connections = 128,
                                                .idle_timeout = absl::Seconds(10),
                                                .request_timeout = absl::Minutes(1)};

int UsableCores() {
  cpu_set_t cores = {};
  sched_getaffinity(0, sizeof(cores), &cores);
  return CPU_COUNT(&cores);
}

// One for each core. A container may see many more of those than it may use.
int HttpThreads() { return std::clamp(UsableCores(), 1, 8); }

// The parts of a running server. Each uses only those above it, and is destroyed before them.
class Server {
 public:
  explicit Server(const ServeOptions& options) : options_(options) { HookGrpcLog(); }

  int Run(const Signals& signals) {
    if (const absl::Status started = Start(); !started.ok()) {
      log_.Write(JsonLine("error", started.message()));
      return kCannotStart;
    }
    Announce();
    const auto on_hang_up = [this] { OnHangUp(); };
    signals.WaitUntil(absl::InfiniteFuture(), on_hang_up);

    listener_.ReportNotServing();
    probe_listener_.ReportNotServing();
    if (http_routes_) http_routes_->ReportNotServing();
    if (http_server_) http_server_->SendClientsAway();
    log_.Write(JsonLine("info", "draining").Number("calls_in_flight", CallsInFlight()));
    signals.WaitUntil(absl::Now() + options_.drain_delay, on_hang_up);
    ExitAnywayAfter(options_.drain_timeout + kExitGrace);
    if (http_server_) http_server_->StartDrain(options_.drain_timeout);
    listener_.Drain(options_.drain_timeout, [this] { return CallsInFlight() > 0; });
    http_server_.reset();
    log_.Write(JsonLine("info", "stopped"));
    return 0;
  }

 private:
  absl::Status Start() {
    KVERDICT_RETURN_IF_ERROR(CheckSecurityFlags(options_));
    KVERDICT_RETURN_IF_ERROR(OpenDecisionLog());
    const Engine& engine = engine_.emplace(options_.limits, metrics_, decision_log_);
    service_ = MakeDecisionService(engine);
    if (has_tls()) KVERDICT_RETURN_IF_ERROR(tls_files_.Start());
    const auto credentials = has_tls()
                                 ? tls_provider_.MakeCredentials(!options_.tls.client_ca.empty())
                                 : grpc::InsecureServerCredentials();

    KVERDICT_RETURN_IF_ERROR(
        ListenOn("--metrics-listen", options_.metrics_listen, [&](const Address& address) {
          if (address.is_unix()) return absl::InvalidArgumentError("expected HOST:PORT");
          return metrics_server_.Start(address);
        }));
    KVERDICT_RETURN_IF_ERROR(ListenOn("--listen", options_.listen, [&](const Address& address) {
      KVERDICT_RETURN_IF_ERROR(CheckPlaintext(address));
      return listener_.Start(address, credentials, *service_);
    }));
    if (!options_.http_listen.empty()) {
      KVERDICT_RETURN_IF_ERROR(
          ListenOn("--http-listen", options_.http_listen,
                   [&](const Address& address) { return StartHttp(address, engine); }));
    }
    if (options_.health_listen.empty()) return absl::OkStatus();
    return ListenOn("--health-listen", options_.health_listen, [&](const Address& address) {
      return probe_listener_.StartForProbes(address);
    });
  }

  bool has_tls() const { return !options_.tls.cert.empty(); }

  absl::Status CheckPlaintext(const Address& address) const {
    if (has_tls() || options_.insecure || address.is_local()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "plaintext beyond loopback; give --tls-cert and --tls-key, or --insecure");
  }

  absl::Status StartHttp(const Address& address, const Engine& engine) {
    KVERDICT_RETURN_IF_ERROR(CheckPlaintext(address));
    const http::ServerOptions options = {.threads = HttpThreads(),
                                         .max_connections = options_.http_max_connections,
                                         .idle_timeout = options_.limits.idle_timeout,
                                         .request_timeout = options_.http_request_timeout,
                                         .max_connection_age = options_.max_connection_age,
                                         .tls = has_tls() ? &http_tls_ : nullptr,
                                         .metrics = &metrics_};
    http::Exposure exposure = http::Exposure::kOutOfPagesReach;
    if (!has_tls() && !address.is_unix()) {
      exposure = address.is_local() ? http::Exposure::kLoopback : http::Exposure::kNetwork;
    }
    return http_server_.emplace(options, http_routes_.emplace(engine, exposure)).Start(address);
  }

  std::vector<TlsUser*> TlsUsers() {
    if (options_.http_listen.empty()) return {&tls_provider_};
    return {&tls_provider_, &http_tls_};
  }

  absl::Status OpenDecisionLog() {
    const std::string& path = options_.decision_log;
    if (path.empty()) return absl::OkStatus();
    if (path == "stderr" || path == "-") {
      decision_log_ = &log_.queue();
      return absl::OkStatus();
    }
    // With O_NONBLOCK, a pipe that nobody reads is an error and not an endless wait.
    const int file =
        open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0640);
    if (file < 0) {
      const std::string why = std::generic_category().message(errno);
      return InvalidField("--decision-log", absl::StrCat("cannot open ", Quoted(path), ": ", why));
    }
    if (decision_file_.has_value()) {
      decision_file_->Redirect(file);
    } else {
      decision_log_ = &decision_file_.emplace(file, count_dropped_lines_);
    }
    return absl::OkStatus();
  }

  // From the gauges, which outlive the engine.
  int64_t CallsInFlight() const {
    return static_cast<int64_t>(metrics_.limits.small_calls_in_flight.Value() +
                                metrics_.limits.large_calls_in_flight.Value());
  }

  void OnHangUp() {
    if (const absl::Status opened = decision_file_ ? OpenDecisionLog() : absl::OkStatus();
        !opened.ok()) {
      log_.Write(JsonLine("error", absl::StrCat(opened.message(), "; keeping the old file")));
    }
    log_.Write(JsonLine("info", "hangup"));
  }

  // Whatever a thread is stuck in, the process ends.
  void ExitAnywayAfter(absl::Duration time) {
    exit_timer_.emplace(time, [this] {
      log_.Write(JsonLine("warning", "stopped without waiting for all threads")
                     .Number("calls_in_flight", CallsInFlight()));
      absl::SleepFor(absl::Milliseconds(200));  // For the logs' own threads.
      std::_Exit(0);
    });
  }

  void Announce() {
    const char* tls = options_.tls.client_ca.empty() ? "tls" : "mtls";
    log_.Write(JsonLine("info", "serving")
                   .Text("listen", listener_.address())
                   .Text("http_listen", http_server_ ? http_server_->address() : "")
                   .Text("metrics_listen", metrics_server_.address())
                   .Text("health_listen", probe_listener_.address())
                   .Text("security", options_.tls.cert.empty() ? "plaintext" : tls)
                   .Text("version", service::Version())
                   .Text("grpc_version", grpc::Version()));
    if constexpr (GRPC_CPP_VERSION_MINOR < 60) {
      log_.Write(JsonLine("warning",
                          "built on gRPC " GRPC_CPP_VERSION_STRING
                          ", which lacks denial-of-service fixes (CVE-2023-33953, CVE-2023-44487); "
                          "in production use a build on gRPC 1.60 or later"));
    }
  }

  const ServeOptions& options_;
  Metrics metrics_{grpc::Version(), LibraryMethods()};
  const std::function<void(int64_t)> count_dropped_lines_ = [this](int64_t lines) {
    metrics_.log_lines_dropped.Increment(static_cast<double>(lines));
  };
  Log log_{count_dropped_lines_};
  std::optional<LogQueue> decision_file_;
  LogQueue* decision_log_ = nullptr;  // Null: off.
  std::optional<Ticker> exit_timer_;
  http::MetricsRoutes metrics_routes_{metrics_};
  http::Server metrics_server_{kMetricsServer, metrics_routes_};
  TlsProvider tls_provider_;
  ServerContext http_tls_{!options_.tls.client_ca.empty()};
  TlsFiles tls_files_{options_.tls, TlsUsers(), metrics_, log_};
  std::optional<Engine> engine_;
  std::unique_ptr<grpc::Service> service_;
  const ListenerOptions listener_options_ = {options_.limits.max_message_bytes,
                                             options_.max_connection_age};
  Listener listener_{listener_options_, metrics_};
  Listener probe_listener_{listener_options_, metrics_};
  std::optional<http::ApiRoutes> http_routes_;
  std::optional<http::Server> http_server_;
};

}  // namespace

int Serve(const ServeOptions& options) {
  const Signals signals;
  // A log sink that has closed, or has reached a file size limit, must not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  SizeHeapsForServing(UsableCores());
  return Server(options).Run(signals);
}

}  // namespace kverdict::server
