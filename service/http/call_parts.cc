#include "http/call_parts.h"

#include <chrono>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "values/errors.h"

namespace kverdict::server::http {
namespace {

absl::Status ApplyTimeout(Request& request) {
  constexpr absl::string_view kName = "Connect-Timeout-Ms";
  if (request.CountHeaders(kName) == 0) return absl::OkStatus();
  const absl::string_view text = request.Header(kName);
  int64_t milliseconds = 0;
  if (text.size() > 10 || !absl::c_all_of(text, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(text, &milliseconds)) {
    return InvalidField(kName, Shown(text) + " is not a number of at most 10 digits");
  }
  request.set_deadline(Clock::now() + std::chrono::milliseconds(milliseconds));
  return request.Abandoned();
}

}  // namespace

bool HasType(absl::string_view header, absl::string_view type) {
  if (header == type) return true;
  const size_t end = header.find(';');
  if (!absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(header.substr(0, end)), type))
    return false;
  if (end == absl::string_view::npos) return true;
  for (absl::string_view parameter : absl::StrSplit(header.substr(end + 1), ';')) {
    parameter = absl::StripAsciiWhitespace(parameter);
    if (absl::StartsWithIgnoreCase(parameter, "charset=") &&
        !absl::EqualsIgnoreCase(parameter, "charset=utf-8") &&
        !absl::EqualsIgnoreCase(parameter, "charset=\"utf-8\"")) {
      return false;
    }
  }
  return true;
}

void RefuseType(absl::string_view header, absl::string_view accepted, Response& response) {
  response.AddHeader("Accept-Post", accepted);
  response.Fail(
      415, InvalidField("Content-Type", absl::StrCat(Shown(header), " is not one of ", accepted)));
}

absl::Status ApplyCallHeaders(Request& request, Response& response) {
  constexpr absl::string_view kVersion = "Connect-Protocol-Version";
  if (const absl::string_view version = request.Header(kVersion);
      !version.empty() && version != "1") {
    return InvalidField(kVersion, Shown(version) + " is not 1");
  }
  // A compressed body could not be measured before it is read.
  constexpr absl::string_view kEncoding = "Content-Encoding";
  if (const absl::string_view encoding = request.Header(kEncoding);
      !encoding.empty() && !absl::EqualsIgnoreCase(encoding, "identity")) {
    response.AddHeader("Accept-Encoding", "identity");
    return AtField(kEncoding, absl::UnimplementedError(
                                  Shown(encoding) + " is not supported; the only one is identity"));
  }
  return ApplyTimeout(request);
}

}  // namespace kverdict::server::http
