#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "values/json_writer.h"

namespace kverdict::server {

// One log line: a JSON object that starts with `time`, `level` and `message`.
class JsonLine {
 public:
  JsonLine(absl::string_view level, absl::string_view message);

  // A text may be any bytes; an empty one is left out.
  JsonLine& Text(absl::string_view key, absl::string_view value);
  JsonLine& Number(absl::string_view key, int64_t value);
  // For a list or an object, which the caller begins and ends.
  JsonWriter& Key(absl::string_view key) { return json_.Key(key); }

  // The line with its closing brace and newline.
  std::string ToString() const { return JsonWriter(json_).Take() + "\n"; }

 private:
  JsonWriter json_;
};

}  // namespace kverdict::server
