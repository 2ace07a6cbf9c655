// What simdjson does not tell about JSON text: where an error is, on which line an item starts, and
// where values and runs of items end. Parsing run by run takes no memory to speak of, whereas the
// index of a whole list can be half as large as its text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict::kube {

// Some hundred KiB of a list's items, with the commas between them.
struct JsonRun {
  absl::string_view text;
  std::vector<uint32_t> lines;  // On which those start that are objects.
};

struct JsonValue {
  absl::string_view text;
  uint32_t line = 0;
  std::vector<JsonRun> runs;  // Of an array, or of an object's `items`.

  // The text around the runs, of which there must be one.
  absl::string_view before_runs() const;
  absl::string_view after_runs() const;
};

// The top-level values of `text`: one, or several as in JSON Lines. An error starts with "line N:
// ". A key given twice in one object is an error, since readers disagree on which value counts.
absl::StatusOr<std::vector<JsonValue>> SplitJson(absl::string_view text);

struct LongList {
  JsonValue value;
  // False if an escape or a redaction could hide that a key is repeated.
  bool has_distinct_keys = false;
};

// Nothing unless `text` is one value of a MiB or more, with several runs and no error of syntax.
std::optional<LongList> SplitLongList(absl::string_view text);

// The three in one, with room for simdjson to read past the end.
std::string Padded(absl::string_view before, absl::string_view text, absl::string_view after);

}  // namespace kverdict::kube
