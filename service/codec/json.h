// Messages to and from protobuf's JSON mapping. Safe from any thread.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace kverdict::codec {

// Replaces `message` with what `json` says. Malformed text, an unknown field, a value of the wrong
// type or an undefined enum name is INVALID_ARGUMENT. The error starts with the field's path as it
// was written, or with `request`, and FieldOf gives that too.
absl::Status ParseJson(absl::string_view json, google::protobuf::Message& message);

// Without white space, and with each map's entries sorted. Appends nothing if a time or duration is
// outside its type's range, which none in an answer is.
void AppendJson(const google::protobuf::Message& message, std::string& out);

// The same with an entry a line, and a final line break.
absl::StatusOr<std::string> IndentedJson(const google::protobuf::Message& message);

}  // namespace kverdict::codec
