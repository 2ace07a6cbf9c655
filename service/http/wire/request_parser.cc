#include "http/wire/request_parser.h"

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/version.hpp>
#include <limits>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "values/errors.h"

namespace kverdict::server::http {
namespace {

namespace beast = boost::beast;

absl::string_view View(beast::string_view text) { return {text.data(), text.size()}; }

void RefuseAsTooLong(bool is_in_body, RequestParser::Step& step) {
  if (is_in_body) {
    step.error = InvalidField("request", "malformed HTTP: a chunk's line or trailer is too long");
    return;
  }
  step.http_status = 431;
  step.error = absl::ResourceExhaustedError(absl::StrCat(
      "headers: with the request line they have over ", kMaxHeadBytes, " bytes, the limit"));
}

void RefuseAsMalformed(const beast::error_code& error, RequestParser::Step& step) {
  using Kind = beast::http::error;
  if (error == Kind::bad_version || error == Kind::bad_method) {
    step.error = InvalidField("request", "not HTTP/1.1; check the scheme, and for gRPC the port");
  } else {
    step.error = InvalidField("request", "malformed HTTP: " + error.message());
  }
}

}  // namespace

class RequestParser::Beast final : public beast::http::basic_parser</*isRequest=*/true> {
 public:
  explicit Beast(Request& request) : request_(request) {
    header_limit(static_cast<uint32_t>(kMaxHeadBytes));
    body_limit(std::numeric_limits<uint64_t>::max());  // Each route has its own.
  }

  absl::string_view TakeBody() { return std::exchange(body_, {}); }

 private:
  using Error = beast::error_code;
  using Text = beast::string_view;

  void on_request_impl(beast::http::verb, Text method, Text target, int version, Error&) override {
    request_.Start(View(method), View(target), /*is_http_1_0=*/version == 10);
  }
  // Older releases also pass trailers here, which must not pass for headers.
  void on_field_impl(beast::http::field, Text name, Text value, Error&) override {
    if (!past_head_) request_.AddHeader(View(name), View(value));
  }
  void on_header_impl(Error&) override { past_head_ = true; }
  size_t on_body_impl(Text part, Error&) override {
    body_ = View(part);
    return part.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text part, Error& error) override {
    return on_body_impl(part, error);
  }

  void on_response_impl(int, Text, int, Error&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
  void on_chunk_header_impl(uint64_t, Text, Error&) override {}
  void on_finish_impl(Error&) override {}
#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(beast::http::field, Text, Text, Error&) override {}
#endif

  Request& request_;
  bool past_head_ = false;
  absl::string_view body_;
};

struct RequestParser::Storage {
  std::optional<Beast> beast;
};

RequestParser::RequestParser(Request& request)
    : request_(request), storage_(std::make_unique<Storage>()) {
  StartNextRequest();
}

RequestParser::~RequestParser() = default;

void RequestParser::StartNextRequest() {
  beast_ = &storage_->beast.emplace(request_);
  head_bytes_ = 0;
}

RequestParser::Step RequestParser::Parse(absl::string_view bytes) {
  const bool had_head = has_head();
  beast::error_code error;
  Step step;
  step.used = beast_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
  step.body = beast_->TakeBody();
  const bool needs_more = error == beast::http::error::need_more;
  // Beast's own limit covers neither a whole head in every release, nor a chunk's line in any.
  head_bytes_ = had_head ? 0 : head_bytes_ + step.used;
  if (error == beast::http::error::header_limit ||
      head_bytes_ + (needs_more ? bytes.size() - step.used : 0) > kMaxHeadBytes) {
    RefuseAsTooLong(had_head, step);
  } else if (error && !needs_more) {
    RefuseAsMalformed(error, step);
  } else if (!had_head && has_head()) {
    CheckFraming(step);
  }
  return step;
}

// Where a proxy in front could disagree with Beast about the request's end or its host.
void RequestParser::CheckFraming(Step& step) const {
  constexpr absl::string_view kEncoding = "Transfer-Encoding";
  const int encodings = request_.CountHeaders(kEncoding);
  const int hosts = request_.CountHeaders("Host");
  if (encodings > 0 && (encodings > 1 || request_.is_http_1_0() ||
                        !absl::EqualsIgnoreCase(request_.Header(kEncoding), "chunked"))) {
    step.error = InvalidField(kEncoding, "only chunked is taken, and only in HTTP/1.1");
  } else if (encodings + request_.CountHeaders("Content-Length") > 1) {
    step.error = InvalidField("Content-Length", "give it once, and not with Transfer-Encoding");
  } else if (hosts > 1) {
    step.error = InvalidField("Host", "give it once");
  }
}

bool RequestParser::has_head() const { return beast_->is_header_done(); }
bool RequestParser::is_whole() const { return beast_->is_done(); }
bool RequestParser::keeps_alive() const { return beast_->keep_alive(); }

std::optional<int64_t> RequestParser::announced_bytes() const {
  if (beast_->chunked()) return std::nullopt;
  constexpr uint64_t kMost = std::numeric_limits<int64_t>::max();
  return static_cast<int64_t>(std::min(beast_->content_length().value_or(0), kMost));
}

}  // namespace kverdict::server::http
