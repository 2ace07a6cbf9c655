#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace kverdict::codec {

// ParseJson by protobuf's own codec, for any input.
absl::Status ReadAnyJson(absl::string_view json, google::protobuf::Message& message);

}  // namespace kverdict::codec
