// The floor: kverdict's listener and call metrics around an RPC that reads nothing and answers with
// an empty message. It borrows the name ComputeMcmReplicas, so that every client can call it.

#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <iostream>

#include "base/address.h"
#include "grpc/library_calls.h"
#include "grpc/listener.h"
#include "http/metrics_routes.h"
#include "http/wire/server.h"
#include "kverdict/v1/service.grpc.pb.h"
#include "serve/serve.h"
#include "telemetry/metrics.h"
#include "values/errors.h"

namespace kverdict::server {
namespace {

using Generated = v1::DecisionService;

class EmptyService final
    : public Generated::WithRawCallbackMethod_ComputeMcmReplicas<Generated::Service> {
 public:
  explicit EmptyService(const Metrics& metrics)
      : metrics_(metrics.ForMethod("/kverdict.v1.DecisionService/ComputeMcmReplicas")) {}

  grpc::ServerUnaryReactor* ComputeMcmReplicas(grpc::CallbackServerContext* context,
                                               const grpc::ByteBuffer* /*request*/,
                                               grpc::ByteBuffer* response) override {
    const auto start = metrics_.Started();
    const grpc::Slice empty;
    *response = grpc::ByteBuffer(&empty, 1);
    metrics_.Handled(absl::StatusCode::kOk, start);
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

 private:
  const MethodMetrics& metrics_;
};

absl::Status ServeUntilKilled() {
  const absl::StatusOr<Address> any_port = Address::Parse("127.0.0.1:0");
  if (!any_port.ok()) return any_port.status();
  const ServeOptions options;
  Metrics metrics(grpc::Version(), LibraryMethods());
  http::MetricsRoutes routes(metrics);
  http::Server endpoint(
      {.max_connections = 8, .idle_timeout = absl::Minutes(1), .request_timeout = absl::Minutes(1)},
      routes);
  EmptyService service(metrics);
  Listener listener({options.limits.max_message_bytes, options.max_connection_age}, metrics);
  KVERDICT_RETURN_IF_ERROR(endpoint.Start(*any_port));
  KVERDICT_RETURN_IF_ERROR(listener.Start(*any_port, grpc::InsecureServerCredentials(), service));
  std::cerr << R"({"listen":")" << listener.address() << R"(","metrics_listen":")"
            << endpoint.address() << "\"}\n";
  while (true) pause();
}

}  // namespace
}  // namespace kverdict::server

int main() {
  std::cerr << kverdict::server::ServeUntilKilled() << "\n";
  return 2;
}
