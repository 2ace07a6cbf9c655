#include "decisions/phase/reader/common_name.h"

#include <openssl/asn1.h>
#include <openssl/bio.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"

namespace kverdict::kube::phase {
namespace {

struct Free {
  void operator()(BIO* input) const { BIO_free(input); }
  void operator()(X509_NAME* name) const { X509_NAME_free(name); }
  void operator()(ASN1_SEQUENCE_ANY* members) const {
    sk_ASN1_TYPE_pop_free(members, ASN1_TYPE_free);
  }
  void operator()(unsigned char* bytes) const { OPENSSL_free(bytes); }
};

template <typename T>
using Owned = std::unique_ptr<T, Free>;

// Without this, a PEM header that claims encryption makes OpenSSL ask at the terminal.
int RefusePassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

// Decodes the member at `position`, which must itself be a sequence. Null on any failure.
template <typename T>
Owned<T> DecodeMember(const Owned<ASN1_SEQUENCE_ANY>& members, int position,
                      T* (*decode)(T**, const unsigned char**, long)) {
  if (members == nullptr || position >= sk_ASN1_TYPE_num(members.get())) return nullptr;
  const ASN1_TYPE* member = sk_ASN1_TYPE_value(members.get(), position);
  if (ASN1_TYPE_get(member) != V_ASN1_SEQUENCE) return nullptr;
  const unsigned char* der = ASN1_STRING_get0_data(member->value.sequence);
  return Owned<T>(decode(nullptr, &der, ASN1_STRING_length(member->value.sequence)));
}

// A request is {{version, subject, key, attributes}, algorithm, signature}. PEM_read_bio_X509_REQ
// would also load the key, which is of no use here and takes most of its time.
Owned<X509_NAME> SubjectOf(const std::string& pem) {
  const Owned<BIO> input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  unsigned char* bytes = nullptr;
  long size = 0;
  if (input == nullptr || PEM_bytes_read_bio(&bytes, &size, nullptr, PEM_STRING_X509_REQ,
                                             input.get(), RefusePassword, nullptr) != 1) {
    return nullptr;
  }
  const Owned<unsigned char> owned_bytes(bytes);
  const unsigned char* der = bytes;
  const Owned<ASN1_SEQUENCE_ANY> request(d2i_ASN1_SEQUENCE_ANY(nullptr, &der, size));
  return DecodeMember(DecodeMember(request, 0, d2i_ASN1_SEQUENCE_ANY), 1, d2i_X509_NAME);
}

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
  const Owned<unsigned char> owned_utf8(utf8);
  return std::string(utf8, utf8 + size);
}

}  // namespace

std::optional<std::string> RequestedCommonName(absl::string_view request) {
  std::string pem;
  if (!absl::Base64Unescape(request, &pem)) return std::nullopt;
  // The thread's error queue is shared with TLS, which would take our failure for its own.
  const absl::Cleanup clear_errors = [] { ERR_clear_error(); };
  const Owned<X509_NAME> subject = SubjectOf(pem);
  return subject == nullptr ? std::nullopt : CommonName(subject.get());
}

}  // namespace kverdict::kube::phase
