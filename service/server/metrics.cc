#include "server/metrics.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/grpcpp.h>

#include "absl/strings/str_cat.h"
#include "decisions/registry.h"
#include "grpc/health/v1/health.pb.h"
#include "library/catalogue.h"
#include "version.h"

namespace kverdict::server {
namespace {

using prometheus::Labels;
using prometheus::Registry;

// By status code, as Go spells them.
constexpr std::array kCodeNames = {
    "OK",       "Canceled",        "Unknown",          "InvalidArgument",   "DeadlineExceeded",
    "NotFound", "AlreadyExists",   "PermissionDenied", "ResourceExhausted", "FailedPrecondition",
    "Aborted",  "OutOfRange",      "Unimplemented",    "Internal",          "Unavailable",
    "DataLoss", "Unauthenticated",
};

prometheus::Counter& AddCounter(Registry& registry, const char* name, const char* help,
                                const Labels& labels = {}) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry).Add(labels);
}

prometheus::Gauge& AddGauge(Registry& registry, const char* name, const char* help,
                            const Labels& labels = {}) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels);
}

prometheus::Histogram& AddHandlingSeconds(Registry& registry, const Labels& labels) {
  // From 5 ms on, these are the buckets of go-grpc-prometheus.
  const prometheus::Histogram::BucketBoundaries buckets = {
      10e-6, 25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 0.001, 0.0025, 0.005, 0.01,
      0.025, 0.05,  0.1,   0.25,   0.5,    1,      2.5,   5,      10};
  return prometheus::BuildHistogram()
      .Name("grpc_server_handling_seconds")
      .Help("Time from the start of a call's handler to its status.")
      .Register(registry)
      .Add(labels, buckets);
}

prometheus::Gauge& AddCallsInFlight(Registry& registry, const char* size) {
  return AddGauge(registry, "kverdict_calls_in_flight",
                  "Calls that count against --max-calls (small) or --max-large-calls (large).",
                  {{"size", size}});
}

prometheus::Gauge& AddExpiry(Registry& registry, const char* certificate) {
  return AddGauge(registry, "kverdict_tls_certificate_expiry_timestamp_seconds",
                  "When the certificate in use expires, since the Unix epoch; 0 if there is none.",
                  {{"certificate", certificate}});
}

const char* TypeOf(const google::protobuf::MethodDescriptor& method) {
  if (method.client_streaming()) return method.server_streaming() ? "bidi_stream" : "client_stream";
  return method.server_streaming() ? "server_stream" : "unary";
}

Labels MethodLabels(const std::string& type, const std::string& service,
                    const std::string& method) {
  return {{"grpc_type", type}, {"grpc_service", service}, {"grpc_method", method}};
}

}  // namespace

MethodMetrics::MethodMetrics(Registry& registry, const Labels& labels)
    : started_(AddCounter(registry, "grpc_server_started_total", "Calls started.", labels)),
      seconds_(AddHandlingSeconds(registry, labels)) {
  Labels with_code = labels;
  for (size_t code = 0; code < handled_by_code_.size(); ++code) {
    with_code["grpc_code"] = kCodeNames.at(code);
    handled_by_code_[code] =
        &AddCounter(registry, "grpc_server_handled_total", "Calls ended, by status.", with_code);
  }
}

MethodMetrics::Clock::time_point MethodMetrics::Started() const {
  started_.Increment();
  return Clock::now();
}

void MethodMetrics::Handled(absl::StatusCode code, Clock::time_point start) const {
  seconds_.Observe(std::chrono::duration<double>(Clock::now() - start).count());
  handled_by_code_.at(static_cast<size_t>(code))->Increment();
}

Metrics::Metrics()
    : small_calls_in_flight(AddCallsInFlight(*registry, "small")),
      large_calls_in_flight(AddCallsInFlight(*registry, "large")),
      bytes_in_flight(AddGauge(*registry, "kverdict_bytes_in_flight",
                               "Bytes that count against --max-bytes-in-flight.")),
      log_lines_dropped(AddCounter(*registry, "kverdict_log_lines_dropped_total",
                                   "Log lines lost to a blocked or full sink.")),
      tls_reload_failures(AddCounter(*registry, "kverdict_tls_reload_failures_total",
                                     "Checks, one a second, that found the TLS files unusable.")),
      server_certificate_expiry(AddExpiry(*registry, "server")),
      client_ca_expiry(AddExpiry(*registry, "client_ca")),
      unknown_method_(*registry, MethodLabels("unknown", "unknown", "unknown")) {
  AddGauge(*registry, "kverdict_build_info", "Always 1; the labels describe this binary.",
           {{"version", service::Version()}, {"grpc_version", grpc::Version()}})
      .Set(1);
  for (size_t limit = 0; limit < refusals_.size(); ++limit) {
    refusals_[limit] =
        &AddCounter(*registry, "kverdict_refusals_total",
                    "Calls ended by a limit, named by its flag.", {{"limit", kLimitNames[limit]}});
  }
  AddMethods();
  AddDecisions();
}

void Metrics::AddMethods() {
  // Naming the health descriptor also links it in, which is how reflection finds it.
  for (const auto* service :
       {v1::DecideObjectsRequest::descriptor()->file()->service(0),
        grpc::health::v1::HealthCheckRequest::descriptor()->file()->service(0)}) {
    const std::string service_name(service->full_name());
    for (int i = 0; i < service->method_count(); ++i) {
      const std::string name(service->method(i)->name());
      methods_.try_emplace(absl::StrCat("/", service_name, "/", name), *registry,
                           MethodLabels(TypeOf(*service->method(i)), service_name, name));
    }
  }
  for (const char* service :
       {"grpc.reflection.v1.ServerReflection", "grpc.reflection.v1alpha.ServerReflection"}) {
    methods_.try_emplace(absl::StrCat("/", service, "/ServerReflectionInfo"), *registry,
                         MethodLabels("bidi_stream", service, "ServerReflectionInfo"));
  }
}

void Metrics::AddDecisions() {
  for (const decisions::Descriptor* descriptor : decisions::All()) {
    const v1::Decision decision = descriptor->traits().decision;
    for (const absl::string_view outcome : OutcomeNames(decision)) {
      decisions_[{decision, outcome}] = &AddCounter(
          *registry, "kverdict_decisions_total", "Decisions made, through any RPC.",
          {{"decision", std::string(DecisionName(decision))}, {"outcome", std::string(outcome)}});
    }
  }
  for (const Rule* rule : rules::Catalogue()) {
    rule_hits_[rule->id] =
        &AddCounter(*registry, "kverdict_rule_hits_total", "Decisions in which the rule fired.",
                    {{"rule", std::string(rule->id)}});
  }
}

const MethodMetrics& Metrics::ForMethod(absl::string_view path) const {
  const auto found = methods_.find(path);
  return found == methods_.end() ? unknown_method_ : found->second;
}

void Metrics::Count(const Outcome& outcome) const {
  const auto found = decisions_.find(std::pair(outcome.decision, outcome.name));
  if (found != decisions_.end()) found->second->Increment();
  for (const absl::string_view rule : outcome.rules) CountRule(rule);
}

void Metrics::CountRule(absl::string_view id) const {
  const auto found = rule_hits_.find(id);
  if (found != rule_hits_.end()) found->second->Increment();
}

void Metrics::CountRefusal(Limit limit) const {
  refusals_.at(static_cast<size_t>(limit))->Increment();
}

}  // namespace kverdict::server
