#pragma once

#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace kverdict::codec {

// Reads JSON as programs usually write it, to the same message as ReadAnyJson. False, with
// `message` in any state, for all else: it words no error, and judges no doubtful spelling.
bool ReadUsualJson(absl::string_view json, google::protobuf::Message& message);

}  // namespace kverdict::codec
