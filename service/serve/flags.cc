#include "serve/flags.h"

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace kverdict::server {
namespace {

constexpr int64_t kMiB = int64_t{1} << 20;
constexpr int64_t kGiB = int64_t{1} << 30;

std::string VariableOf(const std::string& flag) {
  return "KVERDICT_" + absl::AsciiStrToUpper(absl::StrReplaceAll(flag.substr(2), {{"-", "_"}}));
}

std::string FormatBytes(int64_t bytes) {
  return bytes % kGiB == 0 ? absl::StrCat(bytes / kGiB, "GiB") : absl::StrCat(bytes / kMiB, "MiB");
}

bool ParseBytes(std::string text, int64_t& bytes) {
  try {
    CLI::AsSizeValue(/*kb_is_1000=*/true)(text);  // Rewrites `text` as a number of bytes.
  } catch (const CLI::ValidationError&) {
    return false;
  }
  return absl::SimpleAtoi(text, &bytes);
}

// Adds flags under one heading of the help text.
class FlagGroup {
 public:
  FlagGroup(CLI::App& command, std::string heading)
      : command_(command), heading_(std::move(heading)) {}

  void Text(const std::string& flag, const char* type, std::string& target, const char* help) {
    Add(flag, help, "a value that is not empty",
        [&target](const std::string& text) {
          target = text;
          return !text.empty();
        })
        ->type_name(type)
        ->default_str(target);
  }

  void Switch(const std::string& flag, bool& target, const char* help) {
    command_.add_flag(flag, target, help)->envname(VariableOf(flag))->group(heading_);
  }

  void Count(const std::string& flag, int64_t& target, int64_t most, const char* help) {
    Add(flag, help, absl::StrCat("a number from 1 to ", most),
        [&target, most](const auto& text) {
          return absl::SimpleAtoi(text, &target) && target >= 1 && target <= most;
        })
        ->type_name("N")
        ->default_str(absl::StrCat(target));
  }

  void Size(const std::string& flag, int64_t& target, int64_t most, const char* help) {
    const std::string expected = "a size such as 4MiB, from 1 to " + FormatBytes(most);
    Add(flag, help, expected,
        [&target, most](const std::string& text) {
          return ParseBytes(text, target) && target >= 1 && target <= most;
        })
        ->type_name("SIZE")
        ->default_str(FormatBytes(target));
  }

  void Time(const std::string& flag, absl::Duration& target, absl::Duration least,
            const char* help) {
    const std::string expected =
        "a duration such as 30s, from " + absl::FormatDuration(least) + " to 24h";
    Add(flag, help, expected,
        [&target, least](const std::string& text) {
          return absl::ParseDuration(text, &target) && target >= least && target <= absl::Hours(24);
        })
        ->type_name("DURATION")
        ->default_str(absl::FormatDuration(target));
  }

  // A file that is stderr when the flag stands alone. A variable cannot stand alone, so it says
  // "true", which must not create a file of that name.
  void Sink(const std::string& flag, std::string& target, const char* help) {
    Add(flag, help, "a file",
        [&target](const std::string& text) {
          bool on = true;
          const bool is_switch = text.empty() || absl::SimpleAtob(text, &on);
          target = is_switch ? std::string(on ? "stderr" : "") : text;
          return true;
        })
        ->type_name("FILE")
        ->expected(0, 1);
  }

 private:
  // Values are checked here and not by a CLI11 validator, since CLI11 silently ignores a variable
  // that fails one.
  CLI::Option* Add(const std::string& flag, const char* help, const std::string& expected,
                   const std::function<bool(const std::string&)>& store) {
    const auto store_or_throw = [=](const std::string& text) {
      if (store(text)) return;
      throw CLI::ValidationError(absl::StrCat(flag, " (", VariableOf(flag), ")"),
                                 "expected " + expected);
    };
    return command_.add_option_function<std::string>(flag, store_or_throw, help)
        ->envname(VariableOf(flag))
        ->group(heading_);
  }

  CLI::App& command_;
  std::string heading_;
};

void AddListeners(FlagGroup flags, ServeOptions& options) {
  flags.Text("--listen", "ADDR", options.listen,
             "gRPC address: HOST:PORT or unix:PATH. Port 0 picks a free one");
  flags.Text("--http-listen", "ADDR", options.http_listen,
             "Also answer JSON and protobuf over HTTP here, with the same TLS and limits");
  flags.Text("--metrics-listen", "ADDR", options.metrics_listen, "HTTP address of /metrics");
  flags.Text("--health-listen", "ADDR", options.health_listen,
             "Also serve gRPC health, and nothing else, in plaintext here");
}

void AddSecurity(FlagGroup flags, ServeOptions& options) {
  flags.Text("--tls-cert", "FILE", options.tls.cert,
             "PEM certificate chain, reloaded when it changes");
  flags.Text("--tls-key", "FILE", options.tls.key, "PEM private key of --tls-cert");
  flags.Text("--tls-client-ca", "FILE", options.tls.client_ca,
             "Refuse callers without a certificate from one of these PEM CAs");
  flags.Switch("--insecure", options.insecure, "Allow plaintext on an address beyond loopback");
}

void AddLimits(FlagGroup flags, ServeOptions& options) {
  constexpr int64_t kMillion = 1'000'000;
  flags.Size("--max-message-bytes", options.limits.max_message_bytes, 512 * kMiB,
             "Largest message");
  flags.Count("--max-batch-items", options.limits.max_batch_items, kMillion,
              "Most items in a batch");
  flags.Size("--max-dump-bytes", options.limits.max_dump_bytes, 1024 * kGiB,
             "Most text in one DecideObjects call");
  flags.Count("--max-calls", options.limits.max_calls, kMillion, "Most small calls in flight");
  flags.Count("--max-large-calls", options.limits.max_large_calls, kMillion,
              "Most calls of over 128KiB in flight");
  flags.Size("--max-bytes-in-flight", options.limits.max_bytes_in_flight, 1024 * kGiB,
             "Most memory held by all dumps and other large calls together");
  flags.Count("--workers", options.limits.workers, 256, "Threads that decide large calls");
  flags.Time("--idle-timeout", options.limits.idle_timeout, absl::Milliseconds(100),
             "End a call whose client sends or reads no message for this long");
  flags.Count("--http-max-connections", options.http_max_connections, kMillion,
              "Most connections to --http-listen; further ones wait");
  flags.Time("--http-request-timeout", options.http_request_timeout, absl::Milliseconds(100),
             "End a request to --http-listen that takes this long in all");
}

void AddLifecycle(FlagGroup flags, ServeOptions& options) {
  const absl::Duration zero = absl::ZeroDuration();
  flags.Time("--drain-delay", options.drain_delay, zero,
             "On SIGTERM, report NOT_SERVING but keep answering for this long");
  flags.Time("--drain-timeout", options.drain_timeout, zero,
             "Then wait this long at most for the calls in flight");
  flags.Time("--max-connection-age", options.max_connection_age, zero,
             "Ask clients to reconnect after this long; 0 is never");
  flags.Sink("--decision-log", options.decision_log,
             "Write one JSON line a decision to stderr, or append it to FILE");
}

}  // namespace

void AddServeFlags(CLI::App& command, ServeOptions& options) {
  AddListeners(FlagGroup(command, "Listeners"), options);
  AddSecurity(FlagGroup(command, "Security"), options);
  AddLimits(FlagGroup(command, "Limits"), options);
  AddLifecycle(FlagGroup(command, "Lifecycle and logs"), options);
}

}  // namespace kverdict::server
