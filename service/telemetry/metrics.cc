#include "telemetry/metrics.h"

#include "absl/strings/str_cat.h"
#include "base/version.h"
#include "decisions/registry.h"
#include "library/catalogue.h"
#include "telemetry/series.h"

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

prometheus::Gauge& AddExpiry(Registry& registry, const char* certificate) {
  return AddGauge(registry, "kverdict_tls_certificate_expiry_timestamp_seconds",
                  "When the certificate in use expires, since the Unix epoch; 0 if there is none.",
                  {{"certificate", certificate}});
}

const char* TypeOf(const google::protobuf::MethodDescriptor& method) {
  if (method.client_streaming()) return method.server_streaming() ? "bidi_stream" : "client_stream";
  return method.server_streaming() ? "server_stream" : "unary";
}

Labels MethodLabels(const MethodName& name) {
  return {{"grpc_type", name.type}, {"grpc_service", name.service}, {"grpc_method", name.method}};
}

}  // namespace

std::vector<MethodName> MethodsOf(const google::protobuf::ServiceDescriptor& service) {
  std::vector<MethodName> names;
  names.reserve(static_cast<size_t>(service.method_count()));
  for (int i = 0; i < service.method_count(); ++i) {
    names.push_back({TypeOf(*service.method(i)), std::string(service.full_name()),
                     std::string(service.method(i)->name())});
  }
  return names;
}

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

Metrics::Metrics(const std::string& grpc_version, const std::vector<MethodName>& further_methods)
    : log_lines_dropped(AddCounter(*registry, "kverdict_log_lines_dropped_total",
                                   "Log lines lost to a blocked or full sink.")),
      tls_reload_failures(AddCounter(*registry, "kverdict_tls_reload_failures_total",
                                     "Checks, one a second, that found the TLS files unusable.")),
      server_certificate_expiry(AddExpiry(*registry, "server")),
      client_ca_expiry(AddExpiry(*registry, "client_ca")),
      unknown_method_(*registry, MethodLabels({"unknown", "unknown", "unknown"})) {
  AddGauge(*registry, "kverdict_build_info", "Always 1; the labels describe this binary.",
           {{"version", service::Version()}, {"grpc_version", grpc_version}})
      .Set(1);
  AddMethods(MethodsOf(*v1::DecideObjectsRequest::descriptor()->file()->service(0)));
  AddMethods(further_methods);
  AddDecisions();
}

void Metrics::AddMethods(const std::vector<MethodName>& names) {
  for (const MethodName& name : names) {
    methods_.try_emplace(absl::StrCat("/", name.service, "/", name.method), *registry,
                         MethodLabels(name));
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

}  // namespace kverdict::server
