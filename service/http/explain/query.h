// The query parameters of POST /v1/explain, which mean what the flags of `kverdict explain` do.
#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "cli/evaluation_time.h"
#include "kverdict/v1/service.pb.h"
#include "report/formats.h"

namespace kverdict::server::http {

struct Query {
  v1::DecideObjectsRequest options;  // Without `now`.
  cli::NowFlag now;
  const report::Format* format = report::FindFormat("json");
  bool verbose = false;
};

struct Parameter {
  enum class Shape : uint8_t { kText, kSwitch, kList };

  absl::string_view name;
  Shape shape;
  absl::string_view meaning;
  // Takes the value, or one item of a list. A switch gets "true" or "false".
  absl::Status (*store)(absl::string_view value, Query& query);
};

absl::Span<const Parameter> Parameters();

// Reads what follows the `?`. A parameter that is unknown, empty or given twice is an error, as
// it would otherwise change the answer in silence.
absl::Status ParseQuery(absl::string_view text, Query& query);

}  // namespace kverdict::server::http
