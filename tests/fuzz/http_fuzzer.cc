// A connection's bytes, through the HTTP parser, the routes and the engine: every response is
// well framed, no fault is the server's, and it does not matter how the bytes were split.

#include <simdjson.h>

#include <algorithm>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "fuzz/require.h"
#include "http/api_routes.h"
#include "http/wire/session.h"

namespace kverdict::fuzz {
namespace {

using server::http::Session;
using Stage = Session::Stage;

struct Service {
  server::Metrics metrics{"none", {}};
  server::Engine engine{{.workers = 1}, metrics, nullptr};
  server::http::ApiRoutes routes{engine, server::http::Exposure::kLoopback};
};

// Returns the response's status.
int TakeResponse(Session& session) {
  const std::string start(session.unsent());
  const size_t head_bytes = start.find("\r\n\r\n") + 4;
  int status = 0;
  Require(absl::StartsWith(start, "HTTP/1.1 ") && absl::SimpleAtoi(start.substr(9, 3), &status),
          "a response starts with its status");
  const std::string body = start.substr(head_bytes);
  if (!body.empty()) {
    Require(absl::StrContains(start, absl::StrCat("\r\nContent-Length: ", body.size(), "\r\n")),
            "a body is as long as its head says");
    const bool is_json = absl::StrContains(start.substr(0, head_bytes), ": application/json\r\n");
    Require(is_json || status == 200, "an error is JSON");
    simdjson::dom::parser parser;
    Require(!is_json || parser.parse(body).error() == simdjson::SUCCESS, body);
  }
  Require(status != 500, start);
  session.Sent(start.size());
  // A long body follows its head, and is the only part that starts otherwise.
  if (session.stage() == Stage::kWriting && !absl::StartsWith(session.unsent(), "HTTP/1.1 ")) {
    session.Sent(session.unsent().size());
  }
  return status;
}

std::vector<int> Converse(Service& service, absl::string_view bytes, size_t most_at_once) {
  std::vector<int> statuses;
  Session session(service.routes, &service.metrics.http);
  while (session.stage() != Stage::kOver) {
    if (session.stage() == Stage::kWriting) {
      if (const int status = TakeResponse(session); status != 100) statuses.push_back(status);
    } else if (session.stage() == Stage::kDeciding) {
      const auto answered = std::make_shared<std::promise<absl::Status>>();
      std::future<absl::Status> answer = answered->get_future();
      session.AnswerElsewhere(
          [answered](const absl::Status& status) { answered->set_value(status); });
      session.Answered(answer.get());
    } else if (bytes.empty()) {
      break;
    } else {
      const absl::Span<char> room = session.room();
      Require(!room.empty(), "a session that reads has room");
      const size_t size = bytes.copy(room.data(), std::min(room.size(), most_at_once));
      bytes.remove_prefix(size);
      session.Received(size);
    }
  }
  return statuses;
}

void Check(absl::string_view bytes) {
  static Service* const service = new Service;
  const std::vector<int> whole = Converse(*service, bytes, bytes.size());
  const std::vector<int> split = Converse(*service, bytes, 1 + bytes.size() % 61);
  // Only a deadline depends on time.
  Require(whole == split || absl::StrContains(absl::AsciiStrToLower(bytes), "connect-timeout-ms"),
          "the split of the bytes changes no status");
  Require(service->engine.limits().calls_in_flight() == 0, "no call outlives its connection");
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kverdict::fuzz::Check(kverdict::fuzz::AsText(data, size));
  return 0;
}
