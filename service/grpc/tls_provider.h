#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "tls/tls_files.h"

namespace kverdict::server {

// Hands TLS material to gRPC, whose interface for that differs by version.
class TlsProvider final : public TlsUser {
 public:
  TlsProvider();
  ~TlsProvider() override;

  absl::Status SetKeyPair(const std::string& chain, const std::string& key) override;
  absl::Status SetClientCa(const std::string& bundle) override;

  // Call it once the material is set.
  std::shared_ptr<grpc::ServerCredentials> MakeCredentials(bool verify_clients);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kverdict::server
