#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/ticker.h"
#include "telemetry/log.h"
#include "telemetry/metrics.h"
#include "tls/tls_options.h"

namespace kverdict::server {

// A transport's side of TLS. It gets PEM text that has passed the checks. New handshakes use what
// was set last; open connections are not touched.
class TlsUser {
 public:
  virtual ~TlsUser() = default;

  virtual absl::Status SetKeyPair(const std::string& chain, const std::string& key) = 0;
  virtual absl::Status SetClientCa(const std::string& bundle) = 0;
};

// Keeps the server's credentials equal to the last good content of its TLS files. The pair and the
// CA bundle are reloaded apart, so that a fault in one does not hold back the other.
class TlsFiles {
 public:
  TlsFiles(const TlsOptions& options, std::vector<TlsUser*> users, Metrics& metrics, Log& log);

  // Loads the files, which must be good, and from then on looks at them once a second.
  absl::Status Start();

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

  const TlsOptions& options_;
  const std::vector<TlsUser*> users_;
  Metrics& metrics_;
  Log& log_;
  std::optional<std::string> chain_, key_, client_ca_;  // In use.
  std::vector<Source> sources_;
  std::optional<Ticker> ticker_;
};

}  // namespace kverdict::server
