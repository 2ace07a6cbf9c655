#include "tls/server_context.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tls/owned.h"

namespace kverdict::server {
namespace {

Owned<X509> NextCertificate(BIO& reader) {
  return {PEM_read_bio_X509(&reader, nullptr, nullptr, nullptr), X509_free};
}

bool UseKeyPair(SSL_CTX& context, const std::string& chain, const std::string& key) {
  const Owned<BIO> reader = Reader(chain);
  if (SSL_CTX_use_certificate(&context, NextCertificate(*reader).get()) != 1) return false;
  while (const Owned<X509> next = NextCertificate(*reader)) {
    if (SSL_CTX_add1_chain_cert(&context, next.get()) != 1) return false;
  }
  const Owned<EVP_PKEY> private_key(
      PEM_read_bio_PrivateKey(Reader(key).get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  return SSL_CTX_use_PrivateKey(&context, private_key.get()) == 1;
}

// With an empty bundle, nobody is let in.
bool RequireClients(SSL_CTX& context, const std::string& bundle) {
  SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  const Owned<BIO> reader = Reader(bundle);
  while (const Owned<X509> next = NextCertificate(*reader)) {
    if (X509_STORE_add_cert(SSL_CTX_get_cert_store(&context), next.get()) != 1 ||
        SSL_CTX_add_client_CA(&context, next.get()) != 1) {
      return false;
    }
  }
  return true;
}

bool Harden(SSL_CTX& context) {
  // A resumed session would let a client in without a look at its certificate.
  SSL_CTX_set_options(&context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_session_cache_mode(&context, SSL_SESS_CACHE_OFF);
  return SSL_CTX_set_num_tickets(&context, 0) == 1 &&
         SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION) == 1 &&
         SSL_CTX_set_cipher_list(&context, "ECDHE+AESGCM:ECDHE+CHACHA20") == 1;
}

std::string TextOf(const ASN1_STRING& text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(&text)),
          static_cast<size_t>(ASN1_STRING_length(&text))};
}

// Empty for a kind of name that is no text.
std::string TextOf(const GENERAL_NAME& name) {
  if (name.type == GEN_DNS || name.type == GEN_URI || name.type == GEN_EMAIL) {
    return TextOf(*name.d.ia5);
  }
  if (name.type != GEN_IPADD) return "";
  const std::string bytes = TextOf(*name.d.iPAddress);
  std::array<char, INET6_ADDRSTRLEN> ip = {};
  if (bytes.size() == 4 || bytes.size() == 16) {
    inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), ip.data(), ip.size());
  }
  return ip.data();
}

}  // namespace

absl::Status ServerContext::SetKeyPair(const std::string& chain, const std::string& key) {
  return Replace(chain, key, client_ca_);
}

absl::Status ServerContext::SetClientCa(const std::string& bundle) {
  return Replace(chain_, key_, bundle);
}

absl::Status ServerContext::Replace(const std::string& chain, const std::string& key,
                                    const std::string& client_ca) {
  std::shared_ptr<SSL_CTX> next(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (next == nullptr || !Harden(*next) || !UseKeyPair(*next, chain, key) ||
      (verify_clients_ && !RequireClients(*next, client_ca))) {
    return absl::InvalidArgumentError(
        absl::StrCat("OpenSSL refuses the TLS files: ",
                     absl::NullSafeStringView(ERR_reason_error_string(ERR_peek_last_error()))));
  }
  ERR_clear_error();  // Reading to the end of a PEM text leaves one.
  chain_ = chain;
  key_ = key;
  client_ca_ = client_ca;
  const MutexLock lock(mutex_);
  current_.swap(next);
  return absl::OkStatus();
}

SSL_CTX* ServerContext::NewReference() const {
  const MutexLock lock(mutex_);
  SSL_CTX_up_ref(current_.get());
  return current_.get();
}

std::string ClientNameOf(const SSL& connection) {
  const X509* certificate = SSL_get0_peer_certificate(&connection);
  if (certificate == nullptr) return "";
  const Owned<GENERAL_NAMES> names(static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(
                                       certificate, NID_subject_alt_name, nullptr, nullptr)),
                                   GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    if (std::string name = TextOf(*sk_GENERAL_NAME_value(names.get(), i)); !name.empty()) {
      return name;
    }
  }
  const X509_NAME* subject = X509_get_subject_name(certificate);
  const int common_name = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  if (common_name < 0) return "";
  return TextOf(*X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, common_name)));
}

}  // namespace kverdict::server
