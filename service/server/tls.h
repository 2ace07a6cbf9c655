#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/serve.h"
#include "server/ticker.h"
#include "server/tls_provider.h"

namespace kverdict::server {

// Keeps the server's credentials equal to the last good content of its TLS files. The pair and the
// CA bundle are reloaded apart, so that a fault in one does not hold back the other.
class TlsFiles {
 public:
  TlsFiles(const ServeOptions& options, Metrics& metrics, Log& log);

  // Loads the files, which must be good, and from then on looks at them once a second.
  absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Start();

 private:
  struct Source {
    const char* name;
    absl::StatusOr<bool> (TlsFiles::*load)();
    absl::Status problem = {};  // What the last look found.
    bool reported = false;
  };

  // Each returns whether the content was new.
  absl::StatusOr<bool> LoadKeyPair();
  absl::StatusOr<bool> LoadClientCa();
  void Reload(Source& source);

  const ServeOptions& options_;
  Metrics& metrics_;
  Log& log_;
  TlsProvider provider_;
  std::optional<std::string> chain_, key_, client_ca_;  // In use.
  std::vector<Source> sources_;
  std::optional<Ticker> ticker_;
};

}  // namespace kverdict::server
