#pragma once

#include <cstdint>
#include <string>

#include "absl/time/time.h"
#include "engine/admission.h"
#include "tls/tls_options.h"

namespace kverdict::server {

// The settings of `kverdict serve`: one member a flag. docs/operating.md describes each.
struct ServeOptions {
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  std::string health_listen;  // Empty: no separate listener for probes.
  std::string http_listen;    // Empty: no calls over HTTP.

  TlsOptions tls;
  bool insecure = false;

  LimitOptions limits;
  int64_t http_max_connections = 1000;
  absl::Duration http_request_timeout = absl::Minutes(2);

  absl::Duration drain_delay = absl::ZeroDuration();
  absl::Duration drain_timeout = absl::Seconds(20);
  absl::Duration max_connection_age = absl::Minutes(5);  // Zero: no maximum.

  std::string decision_log;  // A path or "stderr". Empty: off.
};

// Serves until SIGTERM or SIGINT, then drains. Returns the exit status: 0, or 2 after logging why
// the server could not start. Call it once, before the process has started any thread.
int Serve(const ServeOptions& options);

}  // namespace kverdict::server
