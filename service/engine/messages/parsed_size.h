#pragma once

#include <google/protobuf/descriptor.h>

#include <cstdint>

#include "absl/strings/string_view.h"

namespace kverdict::server {

// Estimates from above the memory that `wire` takes once parsed as `type`, a generated message,
// without parsing it. Two bytes on the wire can be a message of two hundred in memory, so the wire
// size alone bounds little. Counting stops where the bytes are malformed, as parsing does.
int64_t EstimateParsedSize(absl::string_view wire, const google::protobuf::Descriptor& type);

// The same for adding a JSON document to an ObjectSet, at its peak. `{},` in a list is three bytes
// of text and an object of several hundred.
int64_t EstimateParsedJsonSize(absl::string_view json);

}  // namespace kverdict::server
