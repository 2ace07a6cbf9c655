// What the threads of one HTTP server share.
#pragma once

#include <atomic>
#include <cstdint>

#include "absl/time/time.h"
#include "http/wire/message.h"
#include "http/wire/routes.h"
#include "telemetry/metrics.h"
#include "tls/server_context.h"

namespace kverdict::server::http {

struct ServerOptions {
  int threads = 1;
  int64_t max_connections = 0;
  // For a handshake, for a request's head, and for each further read or write.
  absl::Duration idle_timeout;
  // From a request's first byte to its response's last.
  absl::Duration request_timeout;
  absl::Duration max_connection_age;   // Zero: no maximum.
  const ServerContext* tls = nullptr;  // Null: plaintext.
  const Metrics* metrics = nullptr;    // Null: nothing is counted.
};

struct Site {
  bool is_draining() const { return drain_deadline.load() != Clock::time_point::max(); }

  const ServerOptions options;
  Routes& routes;

  std::atomic<int64_t> connections = 0;
  // A client waits to be accepted, so others must make room.
  std::atomic<bool> crowded = false;
  // Clients should move to another server.
  std::atomic<bool> leaving = false;
  std::atomic<Clock::time_point> drain_deadline = Clock::time_point::max();
};

}  // namespace kverdict::server::http
