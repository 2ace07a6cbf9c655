#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "kverdict/v1/common.pb.h"

// Returns from the enclosing function when `expression`, an absl::Status, is not OK.
#define KVERDICT_RETURN_IF_ERROR(expression)                               \
  do {                                                                     \
    if (absl::Status failure_ = (expression); !failure_.ok()) [[unlikely]] \
      return failure_;                                                     \
  } while (false)

namespace kverdict {

// INVALID_ARGUMENT with the message "<path>: <problem>". The problem gives the value and the fix.
// Cold, so that the code which words an error lies apart from the code which decides.
[[gnu::cold]] absl::Status InvalidField(absl::string_view path, absl::string_view problem);

// Puts a value parser's error, which names no field, at `path`. An OK status stays OK.
absl::Status AtField(absl::string_view path, const absl::Status& parse_error);

// FAILED_PRECONDITION. The message names what is missing; the remedy says how to fetch it.
absl::Status MissingEvidence(absl::string_view message, absl::string_view remedy);

// The same, when the remedy is to run these.
absl::Status MissingEvidence(absl::string_view message, absl::Span<const v1::Command> commands);

// The parts that the functions above put into a status. Empty when it has none.
std::string FieldOf(const absl::Status& status);
std::string RemedyOf(const absl::Status& status);

// The message without its leading path, for reporting it under another.
std::string ProblemOf(const absl::Status& status);

}  // namespace kverdict
