#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/outcome.h"

namespace kverdict::server {

// What a call can be refused for.
enum class Limit : uint8_t {
  kMessageBytes,
  kBatchItems,
  kDumpBytes,
  kCalls,
  kLargeCalls,
  kBytesInFlight,
  kIdleTimeout,
};

// The flag of each Limit, in the same order.
inline constexpr std::array kLimitNames = {
    "max-message-bytes", "max-batch-items",     "max-dump-bytes", "max-calls",
    "max-large-calls",   "max-bytes-in-flight", "idle-timeout",
};

// The `grpc_server_` series of one method.
class MethodMetrics {
 public:
  using Clock = std::chrono::steady_clock;

  MethodMetrics(prometheus::Registry& registry, const prometheus::Labels& labels);

  Clock::time_point Started() const;
  void Handled(absl::StatusCode code, Clock::time_point start) const;

 private:
  prometheus::Counter& started_;
  prometheus::Histogram& seconds_;
  std::array<prometheus::Counter*, 17> handled_by_code_ = {};
};

// Every series, created at zero by the constructor: a call only increments, and no label value can
// come from a request. Safe from any thread.
class Metrics {
 public:
  Metrics();

  // `path` is as on the wire: "/package.Service/Method". Unknown ones share one set of series.
  const MethodMetrics& ForMethod(absl::string_view path) const;
  const MethodMetrics& unknown_method() const { return unknown_method_; }

  void Count(const Outcome& outcome) const;
  void CountRule(absl::string_view id) const;
  void CountRefusal(Limit limit) const;

  const std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Gauge& small_calls_in_flight;
  prometheus::Gauge& large_calls_in_flight;
  prometheus::Gauge& bytes_in_flight;
  prometheus::Counter& log_lines_dropped;
  prometheus::Counter& tls_reload_failures;
  prometheus::Gauge& server_certificate_expiry;
  prometheus::Gauge& client_ca_expiry;

 private:
  void AddMethods();
  void AddDecisions();

  MethodMetrics unknown_method_;
  absl::node_hash_map<std::string, MethodMetrics> methods_;
  absl::flat_hash_map<std::pair<v1::Decision, absl::string_view>, prometheus::Counter*> decisions_;
  absl::flat_hash_map<absl::string_view, prometheus::Counter*> rule_hits_;
  std::array<prometheus::Counter*, kLimitNames.size()> refusals_ = {};
};

}  // namespace kverdict::server
