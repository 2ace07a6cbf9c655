#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <vector>

#include "absl/time/clock.h"

namespace kverdict::server {

// The standard `process_` metrics, which prometheus-cpp does not have. Read at each scrape.
class ProcessCollector : public prometheus::Collectable {
 public:
  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  absl::Time start_ = absl::Now();
};

}  // namespace kverdict::server
