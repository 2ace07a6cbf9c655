#include "http/wire/patience.h"

#include <algorithm>
#include <chrono>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"

namespace kverdict::server::http {
namespace {

using Stage = Session::Stage;

// Longer than clients and load balancers keep an unused connection, so that they close it first:
// a request that crosses the server's close is lost.
constexpr absl::Duration kKeepAlive = absl::Minutes(2);
// For a connection without a call, once the server is full or stopping.
constexpr absl::Duration kInTheWay = absl::Seconds(1);
// Closing with bytes unread resets a connection, which can destroy the response. So what a refused
// client still sends is read and dropped for this long.
constexpr std::chrono::seconds kLinger(5);
// The same at the end of a drain.
constexpr std::chrono::milliseconds kLastLinger(300);

}  // namespace

Patience::Patience(const Site& site) : site_(site) {
  if (site.options.max_connection_age == absl::ZeroDuration()) return;
  // Clients that came together should not all leave together.
  thread_local absl::InsecureBitGen random;
  retire_at_ = progress_ + absl::ToChronoNanoseconds(site.options.max_connection_age *
                                                     absl::Uniform(random, 0.9, 1.1));
}

void Patience::NoteProgress(const Session& session) {
  // Neither line breaks between requests nor bytes after the last keep a connection.
  if (is_over_ || (session.stage() == Stage::kIdle && session.requests() == finished_)) return;
  progress_ = Clock::now();
  is_over_ = session.stage() == Stage::kOver;
  if (session.stage() == Stage::kIdle) finished_ = session.requests();
  if (session.requests() != started_) request_start_ = progress_;
  started_ = session.requests();
}

bool Patience::WantsClose() const {
  return site_.leaving || site_.crowded || Clock::now() >= retire_at_;
}

absl::Status Patience::Check(const Session& session, Clock::time_point now) {
  if (site_.is_draining()) {
    last_word_by_ = std::min(last_word_by_, site_.drain_deadline.load() + kLastLinger);
  }
  if (has_ended_ && session.stage() != Stage::kOver) return absl::OkStatus();
  absl::Status verdict = Judge(session, now);
  if (!verdict.ok()) {
    has_ended_ = true;
    last_word_by_ = std::min(last_word_by_, now + kLinger);
  }
  return verdict;
}

absl::Status Patience::Judge(const Session& session, Clock::time_point now) const {
  const ServerOptions& options = site_.options;
  const Stage stage = session.stage();
  const bool has_no_call = stage == Stage::kIdle || stage == Stage::kHead || stage == Stage::kOver;
  const absl::Duration in_all = absl::FromChrono(now - request_start_);
  const absl::Duration waited = stage == Stage::kHead ? in_all : absl::FromChrono(now - progress_);

  // A call that has its answer may finish writing it until IsSpent.
  if (stage != Stage::kWriting && stage != Stage::kOver && now >= site_.drain_deadline.load()) {
    return absl::UnavailableError("the server is stopping");
  }
  if (has_no_call && waited >= kInTheWay && (site_.crowded || site_.is_draining())) {
    return absl::UnavailableError("the server is full or stopping, and the client is slow");
  }
  if (stage == Stage::kIdle || stage == Stage::kOver) {
    absl::Duration limit = session.requests() > 0 ? kKeepAlive : options.idle_timeout;
    if (stage == Stage::kOver) limit = absl::FromChrono(kLinger);
    return waited < limit ? absl::OkStatus() : absl::UnavailableError("the connection is unused");
  }
  if (stage != Stage::kDeciding && waited >= options.idle_timeout) {
    return Refuse(
        Limit::kIdleTimeout,
        stage == Stage::kHead ? "the headers have taken " : "the client sent or read nothing for ",
        options.idle_timeout);
  }
  if (in_all >= options.request_timeout) {
    return Refuse(Limit::kHttpRequestTimeout, "the request has taken ", options.request_timeout);
  }
  return session.Abandoned();
}

absl::Status Patience::Refuse(Limit limit, absl::string_view problem, absl::Duration time) const {
  if (site_.options.metrics != nullptr) site_.options.metrics->limits.refusals(limit).Increment();
  return absl::DeadlineExceededError(absl::StrCat(kLimitNames.at(static_cast<size_t>(limit)), ": ",
                                                  problem, absl::FormatDuration(time)));
}

}  // namespace kverdict::server::http
