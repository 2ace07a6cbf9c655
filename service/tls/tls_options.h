#pragma once

#include <string>

namespace kverdict::server {

// The paths in the --tls flags of `kverdict serve`.
struct TlsOptions {
  std::string cert;  // Empty: plaintext.
  std::string key;
  std::string client_ca;  // Empty: callers need no certificate.
};

}  // namespace kverdict::server
