#include "telemetry/http_metrics.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "telemetry/series.h"

namespace kverdict::server {
namespace {

struct HttpStatus {
  int code;
  absl::string_view phrase;
};

constexpr auto kStatuses = std::to_array<HttpStatus>({
    {200, "OK"},
    {400, "Bad Request"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {408, "Request Timeout"},
    {415, "Unsupported Media Type"},
    {429, "Too Many Requests"},
    {431, "Request Header Fields Too Large"},
    {499, "Client Closed Request"},
    {500, "Internal Server Error"},
    {501, "Not Implemented"},
    {503, "Service Unavailable"},
    {504, "Gateway Timeout"},
});

size_t IndexOf(int http_status) {
  return static_cast<size_t>(std::ranges::find(kStatuses, http_status, &HttpStatus::code) -
                             kStatuses.begin());
}

}  // namespace

absl::string_view ReasonPhrase(int http_status) {
  const size_t index = IndexOf(http_status);
  return index < kStatuses.size() ? kStatuses[index].phrase : "";
}

HttpMetrics::HttpMetrics(prometheus::Registry& registry)
    : connections(AddGauge(registry, "kverdict_http_connections",
                           "Connections that count against --http-max-connections.")) {
  responses_.reserve(kStatuses.size());
  for (const HttpStatus& status : kStatuses) {
    responses_.push_back(&AddCounter(registry, "kverdict_http_responses_total",
                                     "Responses on --http-listen, by HTTP status.",
                                     {{"code", absl::StrCat(status.code)}}));
  }
}

void HttpMetrics::CountResponse(int http_status) const {
  const size_t index = IndexOf(http_status);
  if (index < responses_.size()) responses_[index]->Increment();
}

}  // namespace kverdict::server
