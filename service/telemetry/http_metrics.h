#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <vector>

#include "absl/strings/string_view.h"

namespace kverdict::server {

// "Not Found" for 404. Empty for a status that the server never sends.
absl::string_view ReasonPhrase(int http_status);

// The series of --http-listen. Its calls also count in those of their RPCs. Safe from any thread.
class HttpMetrics {
 public:
  explicit HttpMetrics(prometheus::Registry& registry);

  void CountResponse(int http_status) const;

  prometheus::Gauge& connections;

 private:
  std::vector<prometheus::Counter*> responses_;
};

}  // namespace kverdict::server
