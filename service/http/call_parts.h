// What the exchanges that are calls of the engine have in common.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "engine/admission.h"
#include "engine/transport.h"
#include "http/wire/message.h"

namespace kverdict::server::http {

class HttpContext final : public CallContext {
 public:
  HttpContext(Request& request, Response& response) : request_(request), response_(response) {}

  absl::Status Abandoned() const override { return request_.Abandoned(); }
  void Cancel() override { request_.Abandon(); }
  std::string Header(const char* lower_case_name) const override {
    return std::string(request_.Header(lower_case_name));
  }
  std::string Peer() const override { return request_.peer().address; }
  std::string ClientName() const override { return request_.peer().certificate_name; }
  void ReturnHeader(const char* lower_case_name, const std::string& value) override {
    response_.AddHeader(lower_case_name, value);
  }

 private:
  Request& request_;
  Response& response_;
};

// Whether a Content-Type header says `type`, and no charset but UTF-8.
bool HasType(absl::string_view header, absl::string_view type);

// A web page can send a form, plain text or no type at all without asking the server's leave, so
// `accepted` must have none of those.
void RefuseType(absl::string_view header, absl::string_view accepted, Response& response);

// Checks the headers that any call may have, and gives the request its deadline.
absl::Status ApplyCallHeaders(Request& request, Response& response);

// Like a stream, a small call that waits for its client must leave room for those that do not.
inline absl::Status AdmitToWait(Admission& admission) {
  return admission.is_large() ? absl::OkStatus() : admission.OpenStream();
}

}  // namespace kverdict::server::http
