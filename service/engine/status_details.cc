#include "engine/status_details.h"

#include <google/protobuf/any.pb.h>
#include <google/protobuf/unknown_field_set.h>

#include <cstdint>
#include <tuple>

#include "kverdict/error.h"
#include "values/from_error.h"

namespace kverdict::service {
namespace {

using google::protobuf::UnknownField;

// The fields of google.rpc.Status. Its generated code is in no package that both stacks have.
constexpr int kCodeField = 1;
constexpr int kMessageField = 2;
constexpr int kDetailsField = 3;

// Past 8 KiB of trailers, clients replace the status with one of their own.
constexpr size_t kMaxTrailerBytes = size_t{7} << 10;

}  // namespace

std::string StatusDetails(const absl::Status& status) {
  if (status.ok()) return "";
  const v1::Error error = ToError(status);
  if (error.field().empty() && error.remedy().empty()) return "";
  google::protobuf::Any detail;
  std::ignore = detail.PackFrom(error);
  google::protobuf::UnknownFieldSet fields;
  fields.AddVarint(kCodeField, static_cast<uint64_t>(error.code()));
  fields.AddLengthDelimited(kMessageField, error.message());
  const std::string detail_bytes = detail.SerializeAsString();
  fields.AddLengthDelimited(kDetailsField, detail_bytes);
  std::string details;
  std::ignore = fields.SerializeToString(&details);
  // The message travels percent-encoded, and the details in base64.
  const size_t trailer_bytes = error.message().size() * 3 + details.size() * 4 / 3;
  return trailer_bytes <= kMaxTrailerBytes ? details : "";
}

absl::Status WithDetails(const absl::Status& status, const std::string& details) {
  google::protobuf::UnknownFieldSet fields;
  if (status.ok() || !fields.ParseFromString(details)) return status;
  for (int i = 0; i < fields.field_count(); ++i) {
    const UnknownField& field = fields.field(i);
    if (field.number() != kDetailsField || field.type() != UnknownField::TYPE_LENGTH_DELIMITED) {
      continue;
    }
    google::protobuf::Any detail;
    v1::Error error;
    if (detail.ParseFromString(field.length_delimited()) && detail.UnpackTo(&error)) {
      error.set_code(status.raw_code());
      error.set_message(std::string(status.message()));
      return FromError(error);
    }
  }
  return status;
}

}  // namespace kverdict::service
