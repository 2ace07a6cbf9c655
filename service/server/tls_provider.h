#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <string>

#include "absl/status/status.h"

namespace kverdict::server {

// Hands TLS material to gRPC, whose interface for that differs by version. New handshakes use what
// was set last; open connections are not touched.
class TlsProvider {
 public:
  TlsProvider();
  ~TlsProvider();

  absl::Status SetKeyPair(const std::string& chain, const std::string& key);
  absl::Status SetClientCa(const std::string& bundle);

  // Call it once the material is set.
  std::shared_ptr<grpc::ServerCredentials> MakeCredentials(bool verify_clients);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kverdict::server
