#pragma once

#include <prometheus/counter.h>
#include <prometheus/registry.h>
#include <prometheus/summary.h>

#include <memory>

#include "http/wire/routes.h"
#include "telemetry/metrics.h"
#include "telemetry/process_collector.h"

namespace kverdict::server::http {

// What --metrics-listen serves.
class MetricsRoutes final : public Routes {
 public:
  explicit MetricsRoutes(const Metrics& metrics);

  std::unique_ptr<Exchange> Route(Request& request, Response& response) override;

 private:
  void Scrape(const Request& request, Response& response);

  const Metrics& metrics_;
  ProcessCollector process_;
  // The series that prometheus-cpp's own server has about itself.
  prometheus::Registry own_;
  prometheus::Counter& bytes_;
  prometheus::Counter& scrapes_;
  prometheus::Summary& microseconds_;
};

}  // namespace kverdict::server::http
