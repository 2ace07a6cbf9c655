#include "http/wire/session.h"

#include <cstring>
#include <ctime>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace kverdict::server::http {
namespace {

// A body up to this size is copied behind its head, so that one write sends both. It weighs no more
// than the connection's own buffers, so its call need not count against the limits meanwhile.
constexpr size_t kShortBodyBytes = size_t{16} << 10;

absl::string_view DateLine() {
  thread_local std::time_t formatted = 0;
  thread_local std::string line;
  if (const std::time_t now = std::time(nullptr); now != formatted) {
    formatted = now;
    line = absl::FormatTime("Date: %a, %d %b %Y %H:%M:%S GMT\r\n", absl::FromTimeT(now),
                            absl::UTCTimeZone());
  }
  return line;
}

}  // namespace

Session::~Session() {
  if (exchange_ != nullptr && !is_concluded_) {
    exchange_->Conclude(absl::CancelledError("the client has gone"));
  }
}

absl::Status Session::Abandoned() const {
  return exchange_ != nullptr && !is_concluded_ ? request_.Abandoned() : absl::OkStatus();
}

absl::Span<char> Session::room() {
  if (stage_ == Stage::kOver) return absl::MakeSpan(input_);
  input_end_ -= input_start_;
  std::memmove(input_.data(), input_.data() + input_start_, input_end_);
  input_start_ = 0;
  return absl::MakeSpan(input_).subspan(input_end_);
}

void Session::Received(size_t bytes) {
  input_end_ += bytes;
  Parse();
}

void Session::Parse() {
  while (input_start_ < input_end_) {
    if (stage_ == Stage::kIdle) {
      // Some clients end a body with a line break that they do not count.
      if (input_[input_start_] == '\r' || input_[input_start_] == '\n') {
        ++input_start_;
        continue;
      }
      stage_ = Stage::kHead;
      ++requests_;
    }
    const RequestParser::Step step =
        parser_.Parse({input_.data() + input_start_, input_end_ - input_start_});
    input_start_ += step.used;
    if (!step.error.ok()) {
      must_close_ = true;
      if (exchange_ != nullptr) return Conclude(step.error);
      response_.Fail(step.http_status, step.error);
      return Respond(response_);
    }
    if (stage_ == Stage::kHead && parser_.has_head() && !OpenExchange()) return;
    if (!step.body.empty()) {
      if (const absl::Status taken = exchange_->Take(step.body); !taken.ok()) {
        return Conclude(taken);
      }
    }
    if (parser_.is_whole()) {
      stage_ = Stage::kDeciding;
      if (const std::optional<absl::Status> status = exchange_->AnswerHere()) Conclude(*status);
      return;
    }
    if (step.used == 0) break;
  }
  if (stage_ == Stage::kBody) AwaitBytes();
}

// False if the request has been answered from its head.
bool Session::OpenExchange() {
  stage_ = Stage::kBody;
  exchange_ = routes_.Route(request_, response_);
  if (exchange_ == nullptr) {
    Respond(response_);
    return false;
  }
  is_concluded_ = false;
  if (const absl::Status opened = exchange_->Open(parser_.announced_bytes()); !opened.ok()) {
    Conclude(opened);
    return false;
  }
  owes_continue_ =
      !request_.is_http_1_0() && absl::EqualsIgnoreCase(request_.Header("Expect"), "100-continue");
  return true;
}

void Session::AwaitBytes() {
  if (const absl::Status admitted = exchange_->AwaitBody(); !admitted.ok()) {
    return Conclude(admitted);
  }
  if (!std::exchange(owes_continue_, false)) return;
  unsent_ = "HTTP/1.1 100 Continue\r\n\r\n";
  is_interim_ = true;
  stage_ = Stage::kWriting;
}

void Session::Answered(const absl::Status& status) {
  if (interruption_.ok()) return Conclude(status);
  exchange_->Conclude(interruption_);
  exchange_.reset();
}

void Session::Interrupt(const absl::Status& reason) {
  must_close_ = true;
  if (stage_ == Stage::kBody) return Conclude(reason);
  if (stage_ != Stage::kHead && stage_ != Stage::kDeciding) {
    stage_ = Stage::kOver;
    return;
  }
  interruption_ = reason;
  request_.Abandon();
  Response response;  // Another thread may be writing to the usual one.
  response.Fail(reason);
  if (stage_ == Stage::kHead && absl::IsDeadlineExceeded(reason)) response.status = 408;
  Respond(response);
}

void Session::Conclude(const absl::Status& status) {
  exchange_->Conclude(status);
  is_concluded_ = true;
  if (!status.ok()) response_.Fail(status);
  if (!status.ok() || response_.body.size() <= kShortBodyBytes) exchange_.reset();
  Respond(response_);
}

void Session::Respond(Response& response) {
  // What is left of a body could pass for the next request.
  must_close_ = must_close_ || closing_ || !parser_.is_whole() || !parser_.keeps_alive();
  output_.clear();
  absl::StrAppend(&output_, "HTTP/1.1 ", response.status, " ", ReasonPhrase(response.status),
                  "\r\nContent-Type: ", response.content_type,
                  "\r\nContent-Length: ", response.body.size(), "\r\n", DateLine(),
                  response.headers);
  if (must_close_) {
    output_ += "Connection: close\r\n";
  } else if (request_.is_http_1_0()) {
    output_ += "Connection: keep-alive\r\n";
  }
  output_ += "\r\n";
  if (parser_.has_head() && request_.method() == "HEAD") response.body.clear();
  if (response.body.size() <= kShortBodyBytes) {
    output_ += response.body;
  } else {
    unsent_body_ = response.body;
  }
  unsent_ = output_;
  stage_ = Stage::kWriting;
  if (metrics_ != nullptr) metrics_->CountResponse(response.status);
}

void Session::Sent(size_t bytes) {
  unsent_.remove_prefix(bytes);
  if (unsent_.empty()) unsent_ = std::exchange(unsent_body_, {});
  if (!unsent_.empty()) return;
  if (std::exchange(is_interim_, false)) {
    stage_ = Stage::kBody;
    return;
  }
  if (interruption_.ok()) {
    exchange_.reset();
    response_.status = 200;
    response_.headers.clear();
    response_.body.clear();
    if (response_.body.capacity() > kShortBodyBytes) response_.body.shrink_to_fit();
  }
  if (must_close_) {
    stage_ = Stage::kOver;
    return;
  }
  parser_.StartNextRequest();
  stage_ = Stage::kIdle;
  Parse();
}

}  // namespace kverdict::server::http
