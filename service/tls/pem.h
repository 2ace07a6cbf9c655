#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace kverdict::server {

// gRPC accepts any text as TLS material and then fails every handshake, so it is checked first.
// Errors start with the flag of the file that is at fault.

// Checks that the chain is whole, valid at `now`, strong enough for OpenSSL and made for `key`.
// Returns when its first certificate to expire does so.
absl::StatusOr<absl::Time> CheckKeyPair(const std::string& chain, const std::string& key,
                                        absl::Time now);

// Checks that the bundle is whole and that a CA in it has not expired. Returns when the last one
// expires: during a rotation the bundle also holds the CA that is being retired.
absl::StatusOr<absl::Time> CheckCaBundle(const std::string& bundle, absl::Time now);

}  // namespace kverdict::server
