#include "values/errors.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace kverdict {
namespace {

constexpr absl::string_view kFieldPayload = "kverdict.dev/field";
constexpr absl::string_view kRemedyPayload = "kverdict.dev/remedy";

std::string Payload(const absl::Status& status, absl::string_view key) {
  return std::string(status.GetPayload(key).value_or(absl::Cord()));
}

}  // namespace

absl::Status InvalidField(absl::string_view path, absl::string_view problem) {
  absl::Status status = absl::InvalidArgumentError(absl::StrCat(path, ": ", problem));
  status.SetPayload(kFieldPayload, absl::Cord(path));
  return status;
}

absl::Status AtField(absl::string_view path, const absl::Status& parse_error) {
  return parse_error.ok() ? parse_error : InvalidField(path, parse_error.message());
}

absl::Status MissingEvidence(absl::string_view message, absl::string_view remedy) {
  absl::Status status = absl::FailedPreconditionError(message);
  status.SetPayload(kRemedyPayload, absl::Cord(remedy));
  return status;
}

std::string FieldOf(const absl::Status& status) { return Payload(status, kFieldPayload); }

std::string RemedyOf(const absl::Status& status) { return Payload(status, kRemedyPayload); }

std::string ProblemOf(const absl::Status& status) {
  return std::string(absl::StripPrefix(status.message(), absl::StrCat(FieldOf(status), ": ")));
}

}  // namespace kverdict
