#include "values/errors.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "kverdict/error.h"
#include "values/from_error.h"

namespace kverdict {
namespace {

constexpr absl::string_view kFieldPayload = "kverdict.dev/field";
constexpr absl::string_view kRemedyPayload = "kverdict.dev/remedy";
// A serialized v1::Error that holds nothing else.
constexpr absl::string_view kCommandsPayload = "kverdict.dev/commands";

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

absl::Status MissingEvidence(absl::string_view message, absl::Span<const v1::Command> commands) {
  v1::Error error;
  error.set_code(static_cast<int>(absl::StatusCode::kFailedPrecondition));
  error.set_message(std::string(message));
  for (const v1::Command& command : commands) {
    absl::StrAppend(error.mutable_remedy(), error.commands().empty() ? "" : "\n", command.line());
    *error.add_commands() = command;
  }
  return FromError(error);
}

v1::Error ToError(const absl::Status& status) {
  v1::Error error;
  if (!error.ParseFromString(Payload(status, kCommandsPayload))) error.Clear();
  error.set_code(status.raw_code());
  error.set_message(std::string(status.message()));
  error.set_field(FieldOf(status));
  error.set_remedy(RemedyOf(status));
  return error;
}

absl::Status FromError(const v1::Error& error) {
  absl::Status status(static_cast<absl::StatusCode>(error.code()), error.message());
  if (!error.field().empty()) status.SetPayload(kFieldPayload, absl::Cord(error.field()));
  if (!error.remedy().empty()) status.SetPayload(kRemedyPayload, absl::Cord(error.remedy()));
  if (!error.commands().empty()) {
    v1::Error commands;
    *commands.mutable_commands() = error.commands();
    const std::string bytes = commands.SerializeAsString();
    status.SetPayload(kCommandsPayload, absl::Cord(bytes));
  }
  return status;
}

std::string FieldOf(const absl::Status& status) { return Payload(status, kFieldPayload); }

std::string RemedyOf(const absl::Status& status) { return Payload(status, kRemedyPayload); }

std::string ProblemOf(const absl::Status& status) {
  return std::string(absl::StripPrefix(status.message(), absl::StrCat(FieldOf(status), ": ")));
}

}  // namespace kverdict
