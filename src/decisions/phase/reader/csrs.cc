#include "decisions/phase/reader/csrs.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "decisions/phase/reader/common_name.h"
#include "decisions/phase/reader/machine.h"
#include "objects/field.h"

namespace kverdict::kube::phase {
namespace {

constexpr absl::string_view kClientSigner = "kubernetes.io/kube-apiserver-client-kubelet";
constexpr absl::string_view kBootstrapper =
    "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper";

// The approver lets a request be less than this much older than its Machine.
constexpr absl::Duration kClockSkew = absl::Seconds(10);

v1::CsrState StateOf(const Field& conditions) {
  if (IsConditionTrue(conditions, "Denied") || IsConditionTrue(conditions, "Failed")) {
    return v1::CSR_STATE_DENIED;
  }
  return IsConditionTrue(conditions, "Approved") ? v1::CSR_STATE_APPROVED : v1::CSR_STATE_PENDING;
}

}  // namespace

KubeletCsrs::KubeletCsrs(const Index& index) {
  for (const Object* csr : index.All(kCsrs.kind)) {
    if (csr->json.Find("Spec") != nullptr) {
      AddSummary(*csr);
    } else {
      Add(*csr);
    }
  }
}

v1::CsrState KubeletCsrs::StateFor(absl::Span<const absl::string_view> dns_names,
                                   std::optional<absl::Time> created) const {
  for (const v1::CsrState state :
       {v1::CSR_STATE_APPROVED, v1::CSR_STATE_PENDING, v1::CSR_STATE_DENIED}) {
    if (NewestFor(dns_names, created, state) != nullptr) return state;
  }
  const bool masked = some_masked_ || std::any_of(dns_names.begin(), dns_names.end(), IsMasked);
  return some_readable_ && !masked ? v1::CSR_STATE_NONE : v1::CSR_STATE_UNSPECIFIED;
}

const Object* KubeletCsrs::NewestFor(absl::Span<const absl::string_view> dns_names,
                                     std::optional<absl::Time> created, v1::CsrState state) const {
  const absl::Time too_early = created ? *created - kClockSkew : absl::InfinitePast();
  for (const absl::string_view name : dns_names) {
    const auto found =
        newest_.find(std::make_pair(absl::AsciiStrToLower(absl::StripSuffix(name, ".")), state));
    if (found != newest_.end() && found->second.time > too_early) return found->second.csr;
  }
  return nullptr;
}

void KubeletCsrs::Add(const Object& csr) {
  Reading reading(csr);
  const Field root = reading.root();
  const Field spec = root["spec"];
  const absl::string_view signer = spec["signerName"].String();
  const absl::string_view user = spec["username"].String();
  const absl::string_view request = spec["request"].String();
  const absl::Time created =
      root["metadata"]["creationTimestamp"].Time().value_or(absl::InfiniteFuture());
  const v1::CsrState state = StateOf(root["status"]["conditions"]);
  if (!reading.ok() || !spec.present()) return;
  some_readable_ = true;
  if (signer != kClientSigner || user != kBootstrapper) return;

  const std::optional<std::string> common_name = RequestedCommonName(request);
  if (IsMasked(common_name ? *common_name : request)) {
    some_masked_ = true;
    return;
  }
  if (common_name) Record(*common_name, state, {created, &csr});
}

// An Insights archive has summaries, without the signer, and only of some requests. So one never
// shows that a host has made none.
void KubeletCsrs::AddSummary(const Object& csr) {
  Reading reading(csr);
  const Field root = reading.root();
  const absl::string_view user = root["Spec"]["Username"].String();
  const absl::string_view common_name = root["Spec"]["Request"]["Subject"]["CommonName"].String();
  const absl::Time created =
      root["ObjectMeta"]["creationTimestamp"].Time().value_or(absl::InfiniteFuture());
  const v1::CsrState state = StateOf(root["Status"]["Conditions"]);
  if (!reading.ok() || user != kBootstrapper) return;
  if (IsMasked(common_name)) {
    some_masked_ = true;
  } else {
    Record(common_name, state, {created, &csr});
  }
}

void KubeletCsrs::Record(absl::string_view common_name, v1::CsrState state, const Made& made) {
  absl::string_view host = common_name;
  if (!absl::ConsumePrefix(&host, "system:node:") || host.empty()) return;
  Made& newest = newest_.try_emplace({absl::AsciiStrToLower(host), state}, made).first->second;
  if (made.time > newest.time) newest = made;
}

}  // namespace kverdict::kube::phase
