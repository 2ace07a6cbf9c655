// A typed request from JSON, with errors that name the field.
#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace kverdict::cli {

// Reads valid `json` by protobuf's JSON mapping. An unknown field, a value of the wrong type or an
// undefined enum name is INVALID_ARGUMENT, and the message starts with the path as it was written.
absl::Status ParseRequest(absl::string_view json, google::protobuf::Message& request);

}  // namespace kverdict::cli
