#pragma once

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "base/mutex.h"
#include "tls/tls_files.h"

struct ssl_ctx_st;
struct ssl_st;

namespace kverdict::server {

// The TLS files as OpenSSL takes them, for a transport that makes its own handshakes.
class ServerContext final : public TlsUser {
 public:
  explicit ServerContext(bool verify_clients) : verify_clients_(verify_clients) {}

  absl::Status SetKeyPair(const std::string& chain, const std::string& key) override;
  absl::Status SetClientCa(const std::string& bundle) override;

  // The SSL_CTX for a new connection, which the caller must free. Needs a key pair. Safe from any
  // thread.
  ssl_ctx_st* NewReference() const ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  absl::Status Replace(const std::string& chain, const std::string& key,
                       const std::string& client_ca) ABSL_LOCKS_EXCLUDED(mutex_);

  const bool verify_clients_;
  std::string chain_, key_, client_ca_;
  mutable Mutex mutex_;
  std::shared_ptr<ssl_ctx_st> current_ ABSL_GUARDED_BY(mutex_);
};

// The first alternative name of the peer's certificate, else its common name. Empty without one.
std::string ClientNameOf(const ssl_st& connection);

}  // namespace kverdict::server
