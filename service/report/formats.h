// The values of --output.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

struct Format {
  absl::string_view name;
  absl::string_view media_type;
  // It shows the report's sections, and every kind of subject. Otherwise it is the response.
  bool for_people;
  // What goes to standard output, which `terminal` describes.
  absl::StatusOr<std::string> (*render)(const Report& report, const Terminal& terminal);
};

// The default comes first.
absl::Span<const Format> Formats();

// Null if there is none of that name.
const Format* FindFormat(absl::string_view name);

}  // namespace kverdict::report
