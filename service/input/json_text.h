// The two things about JSON text that simdjson does not tell: where an error is, and where each of
// several concatenated values ends, whatever its size.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict::cli {

// Whether `text` opens as JSON does, unlike YAML's `{kind: Node}` or a template's `{{ if ... }}`.
bool LooksLikeJson(absl::string_view text);

struct JsonValue {
  absl::string_view text;
  // Of a list or an array, its items, in runs of some hundred KiB.
  std::vector<absl::string_view> runs;
};

// The top-level values of `text`: one, or several as in JSON Lines. An error starts with "line N:
// ". A key given twice in one object is an error, since readers disagree on which value counts.
absl::StatusOr<std::vector<JsonValue>> SplitJson(absl::string_view text);

// Yields a long list as several short ones of the same kind, and any other value whole. Parsing
// those takes no memory to speak of, whereas one list's index can be half as large as its text.
absl::Status ForEachPart(const JsonValue& value,
                         absl::FunctionRef<absl::Status(std::string json)> visit);

}  // namespace kverdict::cli
