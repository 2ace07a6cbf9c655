#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace kverdict::server {

// One log line: a JSON object that starts with `time`, `level` and `message`.
class JsonLine {
 public:
  JsonLine(absl::string_view level, absl::string_view message);

  // Keys are literals, and are not escaped. A text may be any bytes; an empty one is left out.
  JsonLine& Text(absl::string_view key, absl::string_view value);
  JsonLine& Number(absl::string_view key, int64_t value);
  JsonLine& Json(absl::string_view key, absl::string_view json);

  // The line with its closing brace and newline.
  std::string ToString() const { return text_ + "}\n"; }

 private:
  std::string text_;
};

}  // namespace kverdict::server
