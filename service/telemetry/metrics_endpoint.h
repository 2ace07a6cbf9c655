#pragma once

#include <prometheus/exposer.h>

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "base/address.h"
#include "telemetry/metrics.h"
#include "telemetry/process_collector.h"

namespace kverdict::server {

// The HTTP server of /metrics.
class MetricsEndpoint {
 public:
  absl::Status Start(const Address& address, const Metrics& metrics);

  // With the port that was picked.
  const std::string& address() const { return address_; }

 private:
  std::shared_ptr<ProcessCollector> process_ = std::make_shared<ProcessCollector>();
  std::unique_ptr<prometheus::Exposer> exposer_;
  std::string address_;
};

}  // namespace kverdict::server
