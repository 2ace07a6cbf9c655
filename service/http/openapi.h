#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace kverdict::server::http {

// OpenAPI 3.1 in JSON for what --http-listen serves, made from the protos and their comments at
// its first use. Safe from any thread.
const std::string& OpenApiDocument();

// The protos with their comments, as a FileDescriptorSet. The build writes its definition.
absl::string_view ProtoDescriptors();

}  // namespace kverdict::server::http
