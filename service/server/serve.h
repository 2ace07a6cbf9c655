#pragma once

#include <cstdint>
#include <string>

#include "absl/time/time.h"

namespace kverdict::server {

// The settings of `kverdict serve`: one member a flag. docs/operating.md describes each.
struct ServeOptions {
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  std::string health_listen;  // Empty: no separate listener for probes.

  std::string tls_cert;  // Empty: plaintext.
  std::string tls_key;
  std::string tls_client_ca;  // Empty: callers need no certificate.
  bool insecure = false;

  int64_t max_message_bytes = int64_t{4} << 20;
  int64_t max_batch_items = 1000;
  int64_t max_dump_bytes = int64_t{256} << 20;
  int64_t max_calls = 1000;
  int64_t max_large_calls = 64;
  int64_t max_bytes_in_flight = int64_t{512} << 20;
  int64_t workers = 2;
  absl::Duration idle_timeout = absl::Seconds(30);

  absl::Duration drain_delay = absl::ZeroDuration();
  absl::Duration drain_timeout = absl::Seconds(20);
  absl::Duration max_connection_age = absl::Minutes(5);  // Zero: no maximum.

  std::string decision_log;  // A path or "stderr". Empty: off.
};

// Serves until SIGTERM or SIGINT, then drains. Returns the exit status: 0, or 2 after logging why
// the server could not start. Call it once, before the process has started any thread.
int Serve(const ServeOptions& options);

}  // namespace kverdict::server
