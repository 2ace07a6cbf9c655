#include "objects/parse/parse_tree.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>

namespace kverdict::kube {
namespace {

template <typename Integer>
bool Overflows(std::string_view token) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), value);
  return error == std::errc::result_out_of_range && end == token.end();
}

// The end of the string or number that starts at `start`; of anything else, one byte on.
size_t EndOfToken(std::string_view json, size_t start) {
  if (json[start] != '"') {
    return std::clamp(json.find_first_not_of("0123456789+-.eE", start), start + 1, json.size());
  }
  size_t at = start + 1;
  while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return std::min(at + 1, json.size());
}

// Nothing if there are none.
std::optional<std::string> WithBigIntegersAsDoubles(std::string_view json) {
  std::string rewritten;
  size_t copied = 0;
  for (size_t start = 0, end = 0; start < json.size(); start = end) {
    end = EndOfToken(json, start);
    const std::string_view token = json.substr(start, end - start);
    if (token.starts_with('-') ? Overflows<int64_t>(token) : Overflows<uint64_t>(token)) {
      rewritten.append(json.substr(copied, end - copied)).append("e0");
      copied = end;
    }
  }
  if (copied == 0) return std::nullopt;
  rewritten.append(json.substr(copied));
  return rewritten;
}

}  // namespace

simdjson::error_code ParseTree(simdjson::dom::parser& parser, std::string_view json,
                               simdjson::dom::element& root) {
  const simdjson::error_code error = parser.parse(json.data(), json.size(), false).get(root);
  if (error == simdjson::SUCCESS) return error;
  const std::optional<std::string> rewritten = WithBigIntegersAsDoubles(json);
  return rewritten ? parser.parse(*rewritten).get(root) : error;
}

}  // namespace kverdict::kube
