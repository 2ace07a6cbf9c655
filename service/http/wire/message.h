// A request's head and a response, in no library's types.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace kverdict::server::http {

using Clock = std::chrono::steady_clock;

// The other end of a connection, as the decision log gives it.
struct Peer {
  std::string address;
  std::string certificate_name;
};

// A connection keeps one for all its requests, so that a request allocates nothing.
class Request {
 public:
  explicit Request(const Peer& peer) : peer_(peer) {}

  // Forgets the request before.
  void Start(absl::string_view method, absl::string_view target, bool is_http_1_0);
  void AddHeader(absl::string_view name, absl::string_view value);

  absl::string_view method() const { return View(method_); }
  // Neither is percent-decoded.
  absl::string_view path() const { return View(path_); }
  absl::string_view query() const { return View(query_); }
  bool is_http_1_0() const { return is_http_1_0_; }
  const Peer& peer() const { return peer_; }

  // The first of that name. Empty if there is none.
  absl::string_view Header(absl::string_view name) const;
  int CountHeaders(absl::string_view name) const;

  // From the target if that is a whole URL, else from the Host header.
  absl::string_view host() const;

  // When the client stops waiting.
  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
  // Tells whoever works on the request that its answer is no longer wanted.
  void Abandon() { abandoned_ = true; }
  // Safe from any thread.
  absl::Status Abandoned() const;

 private:
  // A part of `text_`.
  struct Extent {
    size_t start = 0;
    size_t size = 0;
  };
  struct Field {
    Extent name;
    Extent value;
  };

  Extent Keep(absl::string_view part);
  absl::string_view View(Extent extent) const { return {text_.data() + extent.start, extent.size}; }

  const Peer& peer_;
  std::string text_;
  Extent method_, authority_, path_, query_;
  std::vector<Field> fields_;
  bool is_http_1_0_ = false;
  std::optional<Clock::time_point> deadline_;
  std::atomic<bool> abandoned_ = false;
};

struct Response {
  // `value` must hold no line break.
  void AddHeader(absl::string_view name, absl::string_view value);

  // Makes this Connect's error for `failure`, under the HTTP status that its code has there.
  void Fail(const absl::Status& failure);
  // The same, for a refusal that HTTP has a status of its own for.
  void Fail(int http_status, const absl::Status& failure);

  int status = 200;
  absl::string_view content_type;  // A literal.
  std::string headers;             // Further ones, as whole lines.
  std::string body;
};

inline constexpr absl::string_view kJsonType = "application/json";
inline constexpr absl::string_view kTextType = "text/plain; charset=utf-8";

// Nothing if a `%` lacks its two digits. A `+` stays one.
std::optional<std::string> PercentDecoded(absl::string_view text);

// Bytes of a request for a message: cut short, printable and in quotes.
std::string Shown(absl::string_view bytes);

}  // namespace kverdict::server::http
