#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "http/wire/message.h"
#include "http/wire/request_parser.h"
#include "http/wire/routes.h"
#include "telemetry/http_metrics.h"

namespace kverdict::server::http {

// One connection's requests and responses as bytes, without a socket or a timer. Its owner does
// what stage() asks for, and reports that.
class Session {
 public:
  enum class Stage : uint8_t {
    // Read into room(), and call Received.
    kIdle,
    kHead,
    kBody,
    // Call AnswerElsewhere, and then Answered on the owner's thread.
    kDeciding,
    // Write unsent(), and call Sent.
    kWriting,
    // Close the connection. What still comes may be read into room(), and is dropped.
    kOver,
  };

  // `metrics` may be null.
  Session(Routes& routes, const HttpMetrics* metrics) : routes_(routes), metrics_(metrics) {}
  Session(const Session&) = delete;
  // Not between AnswerElsewhere and Answered.
  ~Session();

  Stage stage() const { return stage_; }
  Peer& peer() { return peer_; }
  // Grows with each request whose first byte has come.
  int64_t requests() const { return requests_; }
  // Why the client no longer waits for the call in hand, if there is one.
  absl::Status Abandoned() const;

  absl::Span<char> room();
  void Received(size_t bytes);

  void AnswerElsewhere(Exchange::Done done) { exchange_->AnswerElsewhere(std::move(done)); }
  void Answered(const absl::Status& status);

  absl::string_view unsent() const { return unsent_; }
  void Sent(size_t bytes);

  // Whether the next response is to end the connection.
  void set_closing(bool closing) { closing_ = closing; }

  // Ends the request in hand with `reason`, and then the connection. The client is told, unless a
  // response is already on its way. If the call is being decided, Answered must still follow.
  void Interrupt(const absl::Status& reason);

 private:
  void Parse();
  bool OpenExchange();
  void AwaitBytes();
  void Conclude(const absl::Status& status);
  void Respond(Response& response);

  Routes& routes_;
  const HttpMetrics* const metrics_;
  Peer peer_;
  Request request_{peer_};
  RequestParser parser_{request_};
  Response response_;
  std::unique_ptr<Exchange> exchange_;

  Stage stage_ = Stage::kIdle;
  int64_t requests_ = 0;
  bool closing_ = false;
  bool must_close_ = false;     // After this response.
  bool owes_continue_ = false;  // The client waits for leave to send its body.
  bool is_concluded_ = false;
  absl::Status interruption_;

  std::string output_;  // A head, and with it a short body.
  absl::string_view unsent_;
  absl::string_view unsent_body_;
  bool is_interim_ = false;

  size_t input_start_ = 0;
  size_t input_end_ = 0;
  std::array<char, 2 * kMaxHeadBytes> input_;
};

}  // namespace kverdict::server::http
