#include "http/api_routes.h"

#include <arpa/inet.h>

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "http/connect_exchange.h"
#include "http/explain/exchange.h"
#include "http/openapi.h"
#include "values/errors.h"

namespace kverdict::server::http {
namespace {

// On any port, since `kubectl port-forward` and tunnels have their own.
bool IsLoopbackHost(absl::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != host.npos && absl::c_all_of(host.substr(colon + 1), absl::ascii_isdigit)) {
    host = host.substr(0, colon);
  }
  if (host == "127.0.0.1" || host == "[::1]" || absl::EqualsIgnoreCase(host, "localhost")) {
    return true;
  }
  in_addr ip = {};
  return absl::StartsWith(host, "127.") && inet_pton(AF_INET, std::string(host).c_str(), &ip) == 1;
}

// Otherwise it answers.
bool HasMethod(const Request& request, absl::string_view method, Response& response) {
  if (request.method() == method || (method == "GET" && request.method() == "HEAD")) return true;
  response.AddHeader("Allow", method == "GET" ? "GET, HEAD" : method);
  response.Fail(405, absl::UnimplementedError(absl::StrCat("method: ", Shown(request.method()),
                                                           " is not allowed here; use ", method)));
  return false;
}

void RefusePath(const Request& request, Response& response) {
  response.Fail(404, absl::UnimplementedError(absl::StrCat("path: ", Shown(request.path()),
                                                           " is not served; see /openapi.json")));
}

}  // namespace

std::unique_ptr<Exchange> ApiRoutes::Route(Request& request, Response& response) {
  absl::string_view path = request.path();
  if (const absl::Status allowed = CheckCaller(request); !allowed.ok()) {
    response.Fail(allowed);
  } else if (absl::ConsumePrefix(&path, "/kverdict.v1.DecisionService/")) {
    return RouteRpc(path, request, response);
  } else if (path == "/v1/explain") {
    if (!HasMethod(request, "POST", response)) return nullptr;
    return StartExplainCall(*engine_.FindMethod("DecideObjects"), request, response);
  } else if (path == "/openapi.json") {
    if (!HasMethod(request, "GET", response)) return nullptr;
    response.content_type = kJsonType;
    response.body = OpenApiDocument();
  } else if (path == "/healthz") {
    if (HasMethod(request, "GET", response)) ReportHealth(response);
  } else {
    RefusePath(request, response);
  }
  return nullptr;
}

absl::Status ApiRoutes::CheckCaller(const Request& request) const {
  if (exposure_ == Exposure::kLoopback && !IsLoopbackHost(request.host())) {
    return AtField("Host", absl::PermissionDeniedError(Shown(request.host()) +
                                                       " is not localhost, 127.0.0.1 or [::1]"));
  }
  if (exposure_ == Exposure::kNetwork && request.CountHeaders("Origin") > 0) {
    return AtField("Origin", absl::PermissionDeniedError("a web page may not call this server"));
  }
  return absl::OkStatus();
}

std::unique_ptr<Exchange> ApiRoutes::RouteRpc(absl::string_view name, Request& request,
                                              Response& response) {
  const Method* method = engine_.FindMethod(name);
  if (method == nullptr) {
    const MethodMetrics& unknown = engine_.metrics().unknown_method();
    unknown.Handled(absl::StatusCode::kUnimplemented, unknown.Started());
    RefusePath(request, response);
  } else if (method->handler == nullptr) {
    response.Fail(absl::UnimplementedError(
        absl::StrCat(name, " streams, which needs gRPC; over HTTP, use POST /v1/explain")));
  } else if (HasMethod(request, "POST", response)) {
    return StartConnectCall(*method, request, response);
  }
  return nullptr;
}

void ApiRoutes::ReportHealth(Response& response) const {
  if (!serving_) return response.Fail(absl::UnavailableError("the server is stopping"));
  response.content_type = kJsonType;
  response.body = "{\"status\":\"SERVING\"}\n";
}

}  // namespace kverdict::server::http
