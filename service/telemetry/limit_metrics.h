#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <array>
#include <cstdint>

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
  kHttpRequestTimeout,
};

// The flag of each Limit, in the same order.
inline constexpr std::array kLimitNames = {
    "max-message-bytes", "max-batch-items",     "max-dump-bytes", "max-calls",
    "max-large-calls",   "max-bytes-in-flight", "idle-timeout",   "http-request-timeout",
};

// The series of the limits. Safe from any thread.
class LimitMetrics {
 public:
  explicit LimitMetrics(prometheus::Registry& registry);

  prometheus::Counter& refusals(Limit limit) const {
    return *refusals_.at(static_cast<size_t>(limit));
  }

  prometheus::Gauge& small_calls_in_flight;
  prometheus::Gauge& large_calls_in_flight;
  prometheus::Gauge& bytes_in_flight;

 private:
  std::array<prometheus::Counter*, kLimitNames.size()> refusals_ = {};
};

}  // namespace kverdict::server
