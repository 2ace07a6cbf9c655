#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "engine/engine.h"
#include "http/wire/routes.h"

namespace kverdict::server::http {

// How a web page could reach a listener. Its site can point its own name at any address, and the
// browser then takes the listener for that site.
enum class Exposure : uint8_t {
  kOutOfPagesReach,  // TLS, whose certificate would not fit that name, or a Unix socket.
  kLoopback,         // Plaintext. Only this machine's names are taken in Host.
  kNetwork,          // Plaintext under any name, so whatever has an Origin is refused.
};

// What --http-listen serves. docs/http.md lists it.
class ApiRoutes final : public Routes {
 public:
  ApiRoutes(const Engine& engine, Exposure exposure) : engine_(engine), exposure_(exposure) {}

  std::unique_ptr<Exchange> Route(Request& request, Response& response) override;

  void ReportNotServing() { serving_ = false; }

 private:
  absl::Status CheckCaller(const Request& request) const;
  std::unique_ptr<Exchange> RouteRpc(absl::string_view name, Request& request, Response& response);
  void ReportHealth(Response& response) const;

  const Engine& engine_;
  const Exposure exposure_;
  std::atomic<bool> serving_ = true;
};

}  // namespace kverdict::server::http
