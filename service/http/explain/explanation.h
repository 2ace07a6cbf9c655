#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "cli/evaluation_time.h"
#include "cli/evidence.h"
#include "engine/call.h"
#include "http/explain/query.h"
#include "input/buffer.h"

namespace kverdict::server::http {

// Whether a short body is sure to be little work to read and to answer, so that a thread that
// serves connections may try.
bool IsLight(const Query& query, absl::string_view body);

// What `kverdict explain -f -` makes of a body, within a call's share of the limits.
class Explanation {
 public:
  Explanation(Call& call, const Query& query, cli::Buffer body)
      : call_(call), query_(query), body_(std::move(body)) {}

  // After kNeedsPool it is asked again there, and does not read the body again.
  absl::StatusOr<Attempt> Answer(std::string& text);

 private:
  absl::Status Read();
  absl::Status Prepare();
  void AddWhatOnlyTheReaderKnows(v1::DecideObjectsResponse& response);
  absl::Status Render(const v1::DecideObjectsResponse& response, std::string& text) const;
  absl::Status Hold(int64_t besides_objects);

  Call& call_;
  const Query& query_;
  cli::Buffer body_;
  bool is_prepared_ = false;
  cli::Evidence evidence_;
  cli::EvaluationTime time_;
  v1::DecideObjectsRequest options_;
};

}  // namespace kverdict::server::http
