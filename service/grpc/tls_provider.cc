#include "grpc/tls_provider.h"

#include <fcntl.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <grpcpp/version_info.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

#include "absl/strings/str_cat.h"

namespace kverdict::server {

using grpc::experimental::TlsServerCredentialsOptions;

#if GRPC_CPP_VERSION_MINOR >= 83

struct TlsProvider::State {
  using Provider = grpc::experimental::InMemoryCertificateProvider;
  std::shared_ptr<Provider> provider = std::make_shared<Provider>();

  TlsServerCredentialsOptions MakeOptions(bool verify_clients) const {
    TlsServerCredentialsOptions options = *TlsServerCredentialsOptions::Create(provider);
    if (verify_clients) options.set_root_certificate_provider(provider);
    return options;
  }
};

absl::Status TlsProvider::SetKeyPair(const std::string& chain, const std::string& key) {
  return state_->provider->UpdateIdentityKeyCertPair(
      std::vector<grpc::experimental::IdentityKeyOrSignerCertPair>{{key, chain}});
}

absl::Status TlsProvider::SetClientCa(const std::string& bundle) {
  return state_->provider->UpdateRoot(bundle);
}

#else

// An older gRPC reloads only from files, and trusts whatever it finds in them. So it is given
// copies, in memory, of the files that passed the checks.
class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return absl::StrCat("/proc/self/fd/", descriptor_); }

  absl::Status Replace(const std::string& text) {
    // gRPC reads again if the time, in seconds, changes between its reads of key and chain.
    const timespec version = {.tv_sec = ++version_, .tv_nsec = 0};
    const std::array<timespec, 2> times = {version, version};
    const int next = memfd_create("tls", MFD_CLOEXEC);
    const bool replaced =
        write(next, text.data(), text.size()) == static_cast<ssize_t>(text.size()) &&
        futimens(next, times.data()) == 0 && dup3(next, descriptor_, O_CLOEXEC) >= 0;
    absl::Status status = replaced ? absl::OkStatus() : absl::ErrnoToStatus(errno, "memfd");
    close(next);
    return status;
  }

 private:
  int descriptor_ = memfd_create("tls", MFD_CLOEXEC);
  time_t version_ = 0;
};

struct TlsProvider::State {
  MemoryFile key_pair;
  MemoryFile client_ca;

  TlsServerCredentialsOptions MakeOptions(bool verify_clients) const {
    TlsServerCredentialsOptions options(
        std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
            key_pair.path(), key_pair.path(), verify_clients ? client_ca.path() : "",
            /*refresh_interval_sec=*/1));
    options.watch_identity_key_cert_pairs();
    if (verify_clients) options.watch_root_certs();
    return options;
  }
};

absl::Status TlsProvider::SetKeyPair(const std::string& chain, const std::string& key) {
  return state_->key_pair.Replace(absl::StrCat(chain, "\n", key));
}

absl::Status TlsProvider::SetClientCa(const std::string& bundle) {
  return state_->client_ca.Replace(bundle);
}

#endif

TlsProvider::TlsProvider() : state_(std::make_unique<State>()) {}
TlsProvider::~TlsProvider() = default;

std::shared_ptr<grpc::ServerCredentials> TlsProvider::MakeCredentials(bool verify_clients) {
  TlsServerCredentialsOptions options = state_->MakeOptions(verify_clients);
  options.set_cert_request_type(verify_clients
                                    ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                                    : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE);
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace kverdict::server
