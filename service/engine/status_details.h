// A failed call's field and remedy on the wire: a google.rpc.Status whose one detail is a
// kverdict.v1.Error, as gRPC carries it in the trailer `grpc-status-details-bin`.
#pragma once

#include <string>

#include "absl/status/status.h"

namespace kverdict::service {

// Empty if `status` has neither part, or is too long to be repeated in trailers.
std::string StatusDetails(const absl::Status& status);

// `status` with the field and remedy in `details`. Details of any other form are disregarded.
absl::Status WithDetails(const absl::Status& status, const std::string& details);

}  // namespace kverdict::service
