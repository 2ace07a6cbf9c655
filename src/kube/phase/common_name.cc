#include "kube/phase/common_name.h"

#include <openssl/bio.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"

namespace kverdict::kube::phase {
namespace {

// Without this, a PEM header that claims encryption makes OpenSSL ask at the terminal.
int RefusePassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

std::optional<std::string> CommonName(const X509_NAME* subject) {
  // Of several, Go's parser, and so the approver, takes the last.
  int last = -1;
  for (int next = X509_NAME_get_index_by_NID(subject, NID_commonName, last); next >= 0;
       next = X509_NAME_get_index_by_NID(subject, NID_commonName, last)) {
    last = next;
  }
  if (last < 0) return std::nullopt;
  unsigned char* utf8 = nullptr;
  const int size =
      ASN1_STRING_to_UTF8(&utf8, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, last)));
  if (size < 0) return std::nullopt;
  std::string name(utf8, utf8 + size);
  OPENSSL_free(utf8);
  return name;
}

}  // namespace

std::optional<std::string> RequestedCommonName(absl::string_view request) {
  std::string pem;
  if (!absl::Base64Unescape(request, &pem)) return std::nullopt;
  // The thread's error queue is shared with TLS, which would take our failure for its own.
  const absl::Cleanup clear_errors = [] { ERR_clear_error(); };
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  if (input == nullptr) return std::nullopt;
  const std::unique_ptr<X509_REQ, decltype(&X509_REQ_free)> parsed(
      PEM_read_bio_X509_REQ(input.get(), nullptr, RefusePassword, nullptr), X509_REQ_free);
  if (parsed == nullptr) return std::nullopt;
  return CommonName(X509_REQ_get_subject_name(parsed.get()));
}

}  // namespace kverdict::kube::phase
