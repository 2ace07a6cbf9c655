#include "codec/json.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "codec/general_reader.h"
#include "codec/quick_reader.h"
#include "codec/quick_writer.h"
#include "google/protobuf/util/json_util.h"

namespace kverdict::codec {
namespace {

absl::Status Write(const google::protobuf::Message& message, Layout layout, std::string& out) {
  if (WriteUsualJson(message, layout, out)) return absl::OkStatus();
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = layout == Layout::kIndented;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) {
    return absl::InternalError(
        absl::StrCat("the answer cannot be written as JSON: ", std::string(status.message())));
  }
  out += json;
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseJson(absl::string_view json, google::protobuf::Message& message) {
  absl::ConsumePrefix(&json, "\xEF\xBB\xBF");  // The byte order mark of a file saved on Windows.
  return ReadUsualJson(json, message) ? absl::OkStatus() : ReadAnyJson(json, message);
}

void AppendJson(const google::protobuf::Message& message, std::string& out) {
  Write(message, Layout::kCompact, out).IgnoreError();
}

absl::StatusOr<std::string> IndentedJson(const google::protobuf::Message& message) {
  std::string json;
  if (absl::Status status = Write(message, Layout::kIndented, json); !status.ok()) return status;
  return json;
}

}  // namespace kverdict::codec
