#pragma once

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/address.h"
#include "telemetry/metrics.h"

namespace kverdict::server {

struct ListenerOptions {
  int64_t max_message_bytes = 0;
  absl::Duration max_connection_age;  // Zero: no maximum.
};

// A gRPC server on one address, with the health service.
class Listener {
 public:
  Listener(const ListenerOptions& options, const Metrics& metrics)
      : options_(options), metrics_(metrics) {}
  // Cancels the calls that are left.
  ~Listener();

  // Serves `service`, with reflection.
  absl::Status Start(const Address& address, std::shared_ptr<grpc::ServerCredentials> credentials,
                     grpc::Service& service);
  // Serves health alone, in plaintext.
  absl::Status StartForProbes(const Address& address);

  // With the port that was picked. Empty until started.
  const std::string& address() const { return address_; }

  // For good. Does nothing unless started.
  void ReportNotServing();

  // Stops accepting calls, and waits until `is_busy` has turned false or `timeout` has passed.
  void Drain(absl::Duration timeout, const std::function<bool()>& is_busy);

 private:
  absl::Status Bind(grpc::ServerBuilder& builder, const Address& address,
                    std::shared_ptr<grpc::ServerCredentials> credentials);

  const ListenerOptions options_;
  const Metrics& metrics_;
  grpc::CallbackGenericService unknown_methods_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace kverdict::server
