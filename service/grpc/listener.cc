#include "grpc/listener.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>

#include <chrono>
#include <future>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "grpc/library_calls.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::server {
namespace {

int Milliseconds(absl::Duration duration) {
  return static_cast<int>(absl::ToInt64Milliseconds(absl::Ceil(duration, absl::Milliseconds(1))));
}

void ConfigureConnections(const ListenerOptions& options, grpc::ServerBuilder& builder) {
  // Otherwise a second server shares the port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 100);
  // It refuses streams at random as a connection nears that number.
  builder.AddChannelArgument("grpc.http.overload_protection", 0);
  // Probing grows the flow-control window until each stream can park tens of megabytes in gRPC,
  // where no limit counts them.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);

  // Find dead peers, and let clients do the same: by default gRPC hangs up on frequent pings.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, Milliseconds(absl::Minutes(1)));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, Milliseconds(absl::Seconds(20)));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);

  if (options.max_connection_age > absl::ZeroDuration()) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               Milliseconds(options.max_connection_age));
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS,
                               Milliseconds(absl::Minutes(5)));
  }

  // gRPC inflates a message before anything can measure it.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
}

// Linking reflection in adds it to every server.
class WithoutPlugins final : public grpc::ServerBuilderOption {
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    plugins->clear();
  }
};

}  // namespace

Listener::~Listener() {
  if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
}

absl::Status Listener::Start(const Address& address,
                             std::shared_ptr<grpc::ServerCredentials> credentials,
                             grpc::Service& service) {
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.RegisterService(&service);
  // gRPC's own refusal names no flag and reaches no metric, so it is only the backstop.
  builder.SetMaxReceiveMessageSize(static_cast<int>(2 * options_.max_message_bytes));
  // Reflection takes a thread for each open stream.
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(32));
  return Bind(builder, address, std::move(credentials));
}

absl::Status Listener::StartForProbes(const Address& address) {
  grpc::ServerBuilder builder;
  builder.SetOption(std::make_unique<WithoutPlugins>());
  builder.SetMaxReceiveMessageSize(1024);
  return Bind(builder, address, grpc::InsecureServerCredentials());
}

absl::Status Listener::Bind(grpc::ServerBuilder& builder, const Address& address,
                            std::shared_ptr<grpc::ServerCredentials> credentials) {
  if (absl::Status free = address.CheckFree(); !free.ok()) return free;
  grpc::EnableDefaultHealthCheckService(true);
  ConfigureConnections(options_, builder);
  builder.RegisterCallbackGenericService(&unknown_methods_);
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(CountLibraryCalls(metrics_));
  builder.experimental().SetInterceptorCreators(std::move(interceptors));

  int port = 0;
  builder.AddListeningPort(address.ToString(), std::move(credentials), &port);
  server_ = builder.BuildAndStart();
  if (server_ == nullptr) return absl::UnavailableError("gRPC could not listen there");
  address_ = address.WithPort(port);
  const auto* decision_service = v1::DecideObjectsRequest::descriptor()->file()->service(0);
  server_->GetHealthCheckService()->SetServingStatus(std::string(decision_service->full_name()),
                                                     true);
  return absl::OkStatus();
}

void Listener::ReportNotServing() {
  if (server_ != nullptr) server_->GetHealthCheckService()->Shutdown();
}

void Listener::Drain(absl::Duration timeout, const std::function<bool()>& is_busy) {
  const std::future<void> shut_down = std::async(std::launch::async, [this, timeout] {
    server_->Shutdown(absl::ToChronoTime(absl::Now() + timeout));
  });
  // Shutdown also waits for health watches, reflection streams and idle clients, which need never
  // end. They get a moment, in which the last answers leave too.
  constexpr absl::Duration kQuietTime = absl::Seconds(1);
  absl::Time last_busy = absl::Now();
  while (shut_down.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (is_busy()) last_busy = absl::Now();
    if (absl::Now() - last_busy > kQuietTime) grpc_server_cancel_all_calls(server_->c_server());
  }
}

}  // namespace kverdict::server
