#include "server/json_line.h"

#include <simdjson.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "values/text.h"

namespace kverdict::server {

JsonLine::JsonLine(absl::string_view level, absl::string_view message)
    : text_(
          absl::FormatTime(R"({"time":"%Y-%m-%dT%H:%M:%E6SZ")", absl::Now(), absl::UTCTimeZone())) {
  Text("level", level).Text("message", message);
}

JsonLine& JsonLine::Text(absl::string_view key, absl::string_view value) {
  if (value.empty()) return *this;
  Json(key, "");
  if (simdjson::validate_utf8(value.data(), value.size())) {
    AppendJsonString(text_, value);
  } else {
    AppendJsonString(text_, absl::CHexEscape(value));
  }
  return *this;
}

JsonLine& JsonLine::Number(absl::string_view key, int64_t value) {
  return Json(key, absl::StrCat(value));
}

JsonLine& JsonLine::Json(absl::string_view key, absl::string_view json) {
  absl::StrAppend(&text_, ",\"", key, "\":", json);
  return *this;
}

}  // namespace kverdict::server
