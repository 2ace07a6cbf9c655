#pragma once

#include <google/protobuf/descriptor.h>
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
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "telemetry/http_metrics.h"
#include "telemetry/limit_metrics.h"
#include "telemetry/outcome.h"

namespace kverdict::server {

// The labels of one method.
struct MethodName {
  std::string type;  // Such as "unary" or "bidi_stream".
  std::string service;
  std::string method;
};

std::vector<MethodName> MethodsOf(const google::protobuf::ServiceDescriptor& service);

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
  // `further_methods` are served besides the DecisionService.
  Metrics(const std::string& grpc_version, const std::vector<MethodName>& further_methods);

  // `path` is as on the wire: "/package.Service/Method". Unknown ones share one set of series.
  const MethodMetrics& ForMethod(absl::string_view path) const;
  const MethodMetrics& unknown_method() const { return unknown_method_; }

  void Count(const Outcome& outcome) const;
  void CountRule(absl::string_view id) const;

  const std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  const LimitMetrics limits{*registry};
  const HttpMetrics http{*registry};
  prometheus::Counter& log_lines_dropped;
  prometheus::Counter& tls_reload_failures;
  prometheus::Gauge& server_certificate_expiry;
  prometheus::Gauge& client_ca_expiry;

 private:
  void AddMethods(const std::vector<MethodName>& names);
  void AddDecisions();

  MethodMetrics unknown_method_;
  absl::node_hash_map<std::string, MethodMetrics> methods_;
  absl::flat_hash_map<std::pair<v1::Decision, absl::string_view>, prometheus::Counter*> decisions_;
  absl::flat_hash_map<absl::string_view, prometheus::Counter*> rule_hits_;
};

}  // namespace kverdict::server
