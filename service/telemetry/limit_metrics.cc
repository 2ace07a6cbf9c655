#include "telemetry/limit_metrics.h"

#include "telemetry/series.h"

namespace kverdict::server {
namespace {

prometheus::Gauge& AddCallsInFlight(prometheus::Registry& registry, const char* size) {
  return AddGauge(registry, "kverdict_calls_in_flight",
                  "Calls that count against --max-calls (small) or --max-large-calls (large).",
                  {{"size", size}});
}

}  // namespace

LimitMetrics::LimitMetrics(prometheus::Registry& registry)
    : small_calls_in_flight(AddCallsInFlight(registry, "small")),
      large_calls_in_flight(AddCallsInFlight(registry, "large")),
      bytes_in_flight(AddGauge(registry, "kverdict_bytes_in_flight",
                               "Bytes that count against --max-bytes-in-flight.")) {
  for (size_t limit = 0; limit < refusals_.size(); ++limit) {
    refusals_[limit] =
        &AddCounter(registry, "kverdict_refusals_total",
                    "Calls ended by a limit, named by its flag.", {{"limit", kLimitNames[limit]}});
  }
}

}  // namespace kverdict::server
