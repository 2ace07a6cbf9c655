#include "codec/json.h"

#include "codec/general_reader.h"
#include "google/protobuf/util/json_util.h"

namespace kverdict::codec {

absl::Status ParseJson(absl::string_view json, google::protobuf::Message& message) {
  return ReadAnyJson(json, message);
}

void AppendJson(const google::protobuf::Message& message, std::string& out) {
  std::string json;
  if (google::protobuf::util::MessageToJsonString(message, &json).ok()) out += json;
}

}  // namespace kverdict::codec
