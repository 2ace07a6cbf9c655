// One file's bytes as JSON texts, whatever its format and encoding.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "input/buffer.h"
#include "input/files.h"
#include "kverdict/objects.h"

namespace kverdict::cli {

// No object that is read now can record a later time. Clocks differ a little.
inline absl::Time LatestPossibleTime() { return absl::Now() + absl::Minutes(5); }

// Reads JSON or YAML, told apart by content, and yields each document; a long list may come as
// several. Of a broken file it yields nothing, and the error gives the line. What YAML aliases add
// to the size is spent from `budget`. `origin`, if given, gets the lines and `ends_yaml` of each
// document before that is yielded.
absl::Status ForEachDocument(Buffer bytes, InputBudget& budget,
                             absl::FunctionRef<absl::Status(std::string json)> visit,
                             DocumentOrigin* origin = nullptr);

// The same for a file that must hold exactly one document, which comes whole.
absl::StatusOr<std::string> OnlyDocument(Buffer bytes);

}  // namespace kverdict::cli
