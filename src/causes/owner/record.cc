#include "causes/owner/record.h"

#include <string_view>

#include "absl/strings/match.h"
#include "simdjson.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::owner {
namespace {

// False if the value does not fit its key.
bool ReadMember(absl::string_view key, simdjson::dom::element value, Record& record) {
  if (value.is_null()) return true;
  if (absl::EqualsIgnoreCase(key, "retryCount")) {
    return value.get(record.retry_count) == simdjson::SUCCESS;
  }
  const bool is_machine = absl::EqualsIgnoreCase(key, "machine");
  if (!is_machine && !absl::EqualsIgnoreCase(key, "timestamp")) return true;
  std::string_view string;
  if (value.get(string) != simdjson::SUCCESS) return false;
  const absl::string_view text(string.data(), string.size());
  if (is_machine) {
    record.machine = std::string(Echo(text));
    return true;
  }
  const absl::StatusOr<absl::Time> time = ParseTime(text);
  if (time.ok()) record.time = *time;
  return time.ok();
}

}  // namespace

Record ParseRecord(absl::string_view json) {
  const simdjson::padded_string padded(json.data(), json.size());
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(padded).get(root) != simdjson::SUCCESS) {
    return {.state = Record::State::kMalformed};
  }
  Record record{.state = Record::State::kValid};
  if (root.is_null()) return record;
  simdjson::dom::object members;
  if (root.get(members) != simdjson::SUCCESS) return {.state = Record::State::kMalformed};
  for (const auto [key, value] : members) {
    if (!ReadMember({key.data(), key.size()}, value, record)) {
      return {.state = Record::State::kMalformed};
    }
  }
  return record;
}

}  // namespace kverdict::causes::owner
