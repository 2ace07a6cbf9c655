// All that the HTTP server asks of what it serves.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "http/wire/message.h"

namespace kverdict::server::http {

// A request whose body is wanted. The server takes the steps in this order, on one thread. After
// an error it goes straight to Conclude, and answers with that error.
class Exchange {
 public:
  using Done = std::function<void(const absl::Status&)>;

  virtual ~Exchange() = default;

  // Before any of the body is taken. A chunked body announces no length.
  virtual absl::Status Open(std::optional<int64_t> announced_bytes) = 0;

  // Any number of times each: a part of the body has come; the server is about to wait for more.
  virtual absl::Status Take(absl::string_view part) = 0;
  virtual absl::Status AwaitBody() = 0;

  // Fills in the response on this thread. Nothing: AnswerElsewhere must do that.
  virtual std::optional<absl::Status> AnswerHere() = 0;
  // `done` runs on another thread, and hands the exchange back.
  virtual void AnswerElsewhere(Done done) = 0;

  // Afterwards the exchange lives until a long response has left, to count it against the limits.
  virtual void Conclude(const absl::Status& status) = 0;
};

class Routes {
 public:
  virtual ~Routes() = default;

  // Fills in `response` and returns null, or returns the exchange that will. Both arguments outlive
  // that. Safe from any thread.
  virtual std::unique_ptr<Exchange> Route(Request& request, Response& response) = 0;
};

}  // namespace kverdict::server::http
