#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "http/wire/message.h"
#include "http/wire/session.h"
#include "http/wire/site.h"

namespace kverdict::server::http {

// How long one connection may take over each thing. A sweep asks it, so that no request pays for a
// timer.
class Patience {
 public:
  explicit Patience(const Site& site);

  // After a read, a write or an answer.
  void NoteProgress(const Session& session);

  // Whether the client should make a new connection for its next request.
  bool WantsClose() const;

  // Why the request in hand or the connection must end now; else OK. Counts a refusal.
  absl::Status Check(const Session& session, Clock::time_point now);

  // Whether a connection that Check has ended has had its time to say so.
  bool IsSpent(Clock::time_point now) const { return now >= last_word_by_; }

 private:
  absl::Status Judge(const Session& session, Clock::time_point now) const;
  absl::Status Refuse(Limit limit, absl::string_view problem, absl::Duration time) const;

  const Site& site_;
  Clock::time_point progress_ = Clock::now();
  Clock::time_point request_start_ = progress_;
  Clock::time_point retire_at_ = Clock::time_point::max();
  Clock::time_point last_word_by_ = Clock::time_point::max();
  int64_t started_ = 0;  // Counts of requests.
  int64_t finished_ = 0;
  bool has_ended_ = false;
  bool is_over_ = false;
};

}  // namespace kverdict::server::http
