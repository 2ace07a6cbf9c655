// Messages as JSON and YAML, for programs.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"

namespace kverdict::report {

// Protobuf's JSON mapping, indented, with a final line break.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message);

// The same data as a YAML document.
absl::StatusOr<std::string> ToYaml(const google::protobuf::Message& message);
absl::StatusOr<std::string> JsonToYaml(const std::string& json);

}  // namespace kverdict::report
