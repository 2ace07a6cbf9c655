#include "http/wire/message.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "codec/json.h"
#include "kverdict/error.h"
#include "values/json_writer.h"
#include "values/text.h"

namespace kverdict::server::http {
namespace {

struct ConnectCode {
  const char* name;
  int http_status;
};

// By status code.
constexpr std::array<ConnectCode, 17> kConnectCodes = {{
    {"unknown", 500},
    {"canceled", 499},
    {"unknown", 500},
    {"invalid_argument", 400},
    {"deadline_exceeded", 504},
    {"not_found", 404},
    {"already_exists", 409},
    {"permission_denied", 403},
    {"resource_exhausted", 429},
    {"failed_precondition", 400},
    {"aborted", 409},
    {"out_of_range", 400},
    {"unimplemented", 501},
    {"internal", 500},
    {"unavailable", 503},
    {"data_loss", 500},
    {"unauthenticated", 401},
}};

const ConnectCode& CodeOf(const absl::Status& failure) {
  return kConnectCodes.at(static_cast<size_t>(failure.code()));
}

// A Connect client reads `value`, and a person `debug`.
void WriteDetails(const v1::Error& error, JsonWriter& json) {
  std::string value = absl::Base64Escape(error.SerializeAsString());
  value.erase(value.find_last_not_of('=') + 1);
  std::string debug;
  codec::AppendJson(error, debug);
  json.Key("details").BeginArray().BeginObject();
  json.Key("type").String("kverdict.v1.Error").Key("value").String(value);
  if (!debug.empty()) json.Key("debug").Raw(debug);
  json.End().End();
}

}  // namespace

void Request::Start(absl::string_view method, absl::string_view target, bool is_http_1_0) {
  text_.clear();
  fields_.clear();
  deadline_.reset();
  abandoned_.store(false, std::memory_order_relaxed);
  is_http_1_0_ = is_http_1_0;
  method_ = Keep(method);
  authority_ = {};
  if (!absl::StartsWith(target, "/") && (absl::StartsWithIgnoreCase(target, "http://") ||
                                         absl::StartsWithIgnoreCase(target, "https://"))) {
    target.remove_prefix(target.find('/') + 2);
    authority_ = Keep(target.substr(0, target.find_first_of("/?")));
    target.remove_prefix(authority_.size);
  }
  path_ = Keep(target.substr(0, target.find('?')));
  query_ = Keep(target.substr(std::min(target.size(), path_.size + 1)));
}

void Request::AddHeader(absl::string_view name, absl::string_view value) {
  fields_.push_back({Keep(name), Keep(value)});
}

Request::Extent Request::Keep(absl::string_view part) {
  const Extent extent = {text_.size(), part.size()};
  text_.append(part.data(), part.size());
  return extent;
}

absl::string_view Request::Header(absl::string_view name) const {
  for (const Field& field : fields_) {
    if (field.name.size == name.size() && absl::EqualsIgnoreCase(View(field.name), name)) {
      return View(field.value);
    }
  }
  return {};
}

int Request::CountHeaders(absl::string_view name) const {
  return static_cast<int>(std::ranges::count_if(fields_, [&](const Field& field) {
    return field.name.size == name.size() && absl::EqualsIgnoreCase(View(field.name), name);
  }));
}

absl::string_view Request::host() const {
  return authority_.size > 0 ? View(authority_) : Header("Host");
}

absl::Status Request::Abandoned() const {
  if (deadline_.has_value() && Clock::now() >= *deadline_) {
    return absl::DeadlineExceededError("the deadline has passed");
  }
  return abandoned_ ? absl::CancelledError("the call was cancelled") : absl::OkStatus();
}

void Response::AddHeader(absl::string_view name, absl::string_view value) {
  absl::StrAppend(&headers, name, ": ", value, "\r\n");
}

void Response::Fail(const absl::Status& failure) { Fail(CodeOf(failure).http_status, failure); }

void Response::Fail(int http_status, const absl::Status& failure) {
  JsonWriter json;
  json.BeginObject().Key("code").String(CodeOf(failure).name);
  json.Key("message").String(failure.message());
  const v1::Error error = ToError(failure);
  if (!error.field().empty() || !error.remedy().empty()) WriteDetails(error, json);
  status = http_status;
  content_type = kJsonType;
  body = std::move(json).Take() + "\n";
}

std::optional<std::string> PercentDecoded(absl::string_view text) {
  const auto digit = [](char c) { return c <= '9' ? c - '0' : absl::ascii_tolower(c) - 'a' + 10; };
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded.push_back(text[i]);
      continue;
    }
    if (i + 2 >= text.size() || !absl::ascii_isxdigit(text[i + 1]) ||
        !absl::ascii_isxdigit(text[i + 2])) {
      return std::nullopt;
    }
    decoded.push_back(static_cast<char>(digit(text[i + 1]) * 16 + digit(text[i + 2])));
    i += 2;
  }
  return decoded;
}

std::string Shown(absl::string_view bytes) {
  return absl::StrCat("\"", absl::CHexEscape(bytes.substr(0, kMaxEchoBytes)), "\"");
}

}  // namespace kverdict::server::http
