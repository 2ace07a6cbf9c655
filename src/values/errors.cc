#include "values/errors.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "values/from_error.h"

namespace kverdict {
namespace {

constexpr absl::string_view kFieldPayload = "kverdict.dev/field";
constexpr absl::string_view kRemedyPayload = "kverdict.dev/remedy";

std::string Payload(const absl::Status& status, absl::string_view key) {
  return std::string(status.GetPayload(key).value_or(absl::Cord()));
}

absl::Status FieldError(absl::StatusCode code, absl::string_view path, absl::string_view problem) {
  absl::Status status(code, absl::StrCat(path, ": ", problem));
  status.SetPayload(kFieldPayload, absl::Cord(path));
  return status;
}

}  // namespace

absl::Status InvalidField(absl::string_view path, absl::string_view problem) {
  return FieldError(absl::StatusCode::kInvalidArgument, path, problem);
}

absl::Status AtField(absl::string_view path, const absl::Status& parse_error) {
  return parse_error.ok() ? parse_error
                          : FieldError(parse_error.code(), path, parse_error.message());
}

absl::Status MissingEvidence(absl::string_view message, absl::string_view remedy) {
  absl::Status status = absl::FailedPreconditionError(message);
  status.SetPayload(kRemedyPayload, absl::Cord(remedy));
  return status;
}

absl::Status FromError(const v1::Error& error) {
  absl::Status status(static_cast<absl::StatusCode>(error.code()), error.message());
  if (!error.field().empty()) status.SetPayload(kFieldPayload, absl::Cord(error.field()));
  if (!error.remedy().empty()) status.SetPayload(kRemedyPayload, absl::Cord(error.remedy()));
  return status;
}

std::string FieldOf(const absl::Status& status) { return Payload(status, kFieldPayload); }

std::string RemedyOf(const absl::Status& status) { return Payload(status, kRemedyPayload); }

std::string ProblemOf(const absl::Status& status) {
  return std::string(absl::StripPrefix(status.message(), absl::StrCat(FieldOf(status), ": ")));
}

}  // namespace kverdict
