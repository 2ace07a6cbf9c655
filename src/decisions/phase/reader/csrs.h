#pragma once

#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "kverdict/v1/phase.pb.h"
#include "objects/index.h"
#include "objects/reader.h"

namespace kverdict::kube::phase {

inline constexpr KindUse kCsrs = {
    {"certificates.k8s.io", "CertificateSigningRequest", "certificatesigningrequests", false},
    R"(spec{signerName,username,request}, status{conditions{type,status}},
       ObjectMeta{creationTimestamp}, Spec{Username,Request{Subject{CommonName}}},
       Status{Conditions{type,status}})"};

// A dump's certificate requests from the kubelets of new OpenShift hosts, by host.
class KubeletCsrs {
 public:
  explicit KubeletCsrs(const Index& index);

  // The state of those of a Machine with these InternalDNS addresses and this creation time.
  // Unspecified if the dump has no readable request, or if a mask may hide the Machine's.
  v1::CsrState StateFor(absl::Span<const absl::string_view> dns_names,
                        std::optional<absl::Time> created) const;

  // The newest of those in this state, for the first of the addresses that has one. Or null.
  const Object* NewestFor(absl::Span<const absl::string_view> dns_names,
                          std::optional<absl::Time> created, v1::CsrState state) const;

 private:
  struct Made {
    absl::Time time;
    const Object* csr;
  };

  void Add(const Object& csr);
  void AddSummary(const Object& csr);
  void Record(absl::string_view common_name, v1::CsrState state, const Made& made);

  // By host name in lower case. Only the newest matters, since a Machine rules out older ones.
  absl::flat_hash_map<std::pair<std::string, v1::CsrState>, Made> newest_;
  bool some_readable_ = false;
  bool some_masked_ = false;
};

}  // namespace kverdict::kube::phase
