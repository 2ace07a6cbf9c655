#include "telemetry/json_line.h"

#include <simdjson.h>

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"

namespace kverdict::server {

JsonLine::JsonLine(absl::string_view level, absl::string_view message) {
  json_.BeginObject().Key("time").String(
      absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", absl::Now(), absl::UTCTimeZone()));
  Text("level", level).Text("message", message);
}

JsonLine& JsonLine::Text(absl::string_view key, absl::string_view value) {
  if (value.empty()) return *this;
  if (simdjson::validate_utf8(value.data(), value.size())) {
    json_.Key(key).String(value);
  } else {
    json_.Key(key).String(absl::CHexEscape(value));
  }
  return *this;
}

JsonLine& JsonLine::Number(absl::string_view key, int64_t value) {
  json_.Key(key).Number(value);
  return *this;
}

}  // namespace kverdict::server
