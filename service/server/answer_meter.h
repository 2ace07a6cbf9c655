#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "kverdict/v1/service.pb.h"
#include "server/call.h"

namespace kverdict::server {

// Counts an answer of many results against the limits while it grows. It can far outgrow its
// request: checks may select the same machines, and each container may break each LimitRange.
class AnswerMeter {
 public:
  // The call holds `request_bytes` besides its answer.
  AnswerMeter(Call& call, int64_t request_bytes) : call_(call), request_bytes_(request_bytes) {}

  // Counts the results that are new. True if the call is refused, or is large and abandoned.
  bool MustStop(const google::protobuf::RepeatedPtrField<v1::DecisionResult>& results);

  // Why MustStop was last true; else OK.
  const absl::Status& status() const { return status_; }

 private:
  Call& call_;
  const int64_t request_bytes_;
  int64_t answer_bytes_ = 0;
  int counted_ = 0;
  absl::Status status_;
};

}  // namespace kverdict::server
