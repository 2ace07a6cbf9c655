#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace kverdict::kube::phase {

// The subject's common name in a CertificateSigningRequest's `spec.request`, which is base64 of a
// PEM PKCS #10 request. Nothing if it is not, or has none. Its key and signature are not checked.
std::optional<std::string> RequestedCommonName(absl::string_view request);

}  // namespace kverdict::kube::phase
