#include "tls/pem.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <ctime>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tls/owned.h"

namespace kverdict::server {
namespace {

// Without this, OpenSSL asks for the passphrase on the terminal.
int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

absl::Status Bad(absl::string_view flag, absl::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat(flag, ": ", problem));
}

absl::Time ToTime(const ASN1_TIME* time) {
  std::tm parts = {};
  if (ASN1_TIME_to_tm(time, &parts) != 1) return absl::UnixEpoch();
  return absl::FromTM(parts, absl::UTCTimeZone());
}

std::string Format(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

absl::StatusOr<std::vector<Owned<X509>>> ReadCertificates(absl::string_view flag,
                                                          const std::string& pem) {
  ERR_clear_error();
  std::vector<Owned<X509>> certificates;
  const Owned<BIO> reader = Reader(pem);
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, NoPassphrase, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return Bad(flag, absl::StrCat("certificate ", certificates.size() + 1, " is damaged"));
  }
  if (certificates.empty()) return Bad(flag, "holds no PEM certificate");
  return certificates;
}

// Whether a TLS server would take the chain, whose keys and digests may be too weak.
absl::Status CheckUsable(const std::vector<Owned<X509>>& chain) {
  const Owned<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  bool usable = SSL_CTX_use_certificate(context.get(), chain.front().get()) == 1;
  for (size_t i = 1; usable && i < chain.size(); ++i) {
    usable = SSL_CTX_add1_chain_cert(context.get(), chain[i].get()) == 1;
  }
  if (usable) return absl::OkStatus();
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return Bad("--tls-cert", reason != nullptr ? reason : "OpenSSL refuses it");
}

}  // namespace

absl::StatusOr<absl::Time> CheckKeyPair(const std::string& chain, const std::string& key,
                                        absl::Time now) {
  const auto certificates = ReadCertificates("--tls-cert", chain);
  if (!certificates.ok()) return certificates.status();
  const Owned<EVP_PKEY> private_key(
      PEM_read_bio_PrivateKey(Reader(key).get(), nullptr, NoPassphrase, nullptr), EVP_PKEY_free);
  if (private_key == nullptr) {
    return Bad("--tls-key", absl::StrContains(key, "ENCRYPTED") ? "is protected by a passphrase"
                                                                : "holds no PEM private key");
  }
  if (X509_check_private_key(certificates->front().get(), private_key.get()) != 1) {
    return Bad("--tls-key", "is not the key of the first certificate in --tls-cert");
  }
  if (absl::Status usable = CheckUsable(*certificates); !usable.ok()) return usable;

  absl::Time start = absl::InfinitePast();
  absl::Time expiry = absl::InfiniteFuture();
  for (const Owned<X509>& certificate : *certificates) {
    start = std::max(start, ToTime(X509_get0_notBefore(certificate.get())));
    expiry = std::min(expiry, ToTime(X509_get0_notAfter(certificate.get())));
  }
  if (expiry < now) return Bad("--tls-cert", "expired at " + Format(expiry));
  if (start > now) return Bad("--tls-cert", "is not valid until " + Format(start));
  return expiry;
}

absl::StatusOr<absl::Time> CheckCaBundle(const std::string& bundle, absl::Time now) {
  const auto certificates = ReadCertificates("--tls-client-ca", bundle);
  if (!certificates.ok()) return certificates.status();
  absl::Time expiry = absl::InfinitePast();
  for (const Owned<X509>& certificate : *certificates) {
    expiry = std::max(expiry, ToTime(X509_get0_notAfter(certificate.get())));
  }
  if (expiry < now) return Bad("--tls-client-ca", "expired at " + Format(expiry));
  return expiry;
}

}  // namespace kverdict::server
