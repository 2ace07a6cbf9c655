#include "telemetry/metrics_endpoint.h"

#include <exception>
#include <vector>

#include "values/errors.h"

namespace kverdict::server {

absl::Status MetricsEndpoint::Start(const Address& address, const Metrics& metrics) {
  if (address.is_unix()) return absl::InvalidArgumentError("expected HOST:PORT");
  KVERDICT_RETURN_IF_ERROR(address.CheckFree());
  try {
    // An idle connection takes a thread until it times out; by default, two of them stop all
    // scrapes for 30 s.
    exposer_ = std::make_unique<prometheus::Exposer>(std::vector<std::string>{
        "listening_ports", address.ToString(), "num_threads", "8", "request_timeout_ms", "2000"});
  } catch (const std::exception& error) {
    return absl::UnavailableError(error.what());
  }
  exposer_->RegisterCollectable(metrics.registry);
  exposer_->RegisterCollectable(process_);
  address_ = address.WithPort(exposer_->GetListeningPorts().at(0));
  return absl::OkStatus();
}

}  // namespace kverdict::server
