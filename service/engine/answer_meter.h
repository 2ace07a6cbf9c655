#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "engine/call.h"
#include "kverdict/v1/service.pb.h"
#include "values/interruption.h"

namespace kverdict::server {

// Counts an answer against the limits while it grows. It can far outgrow its request: checks may
// select the same machines, and each container may break each LimitRange.
class AnswerMeter {
 public:
  using Results = google::protobuf::RepeatedPtrField<v1::DecisionResult>;

  // The call holds `request_bytes` besides its answer. `results` is the answer, if it has many.
  // Make and use the meter on the thread that decides.
  AnswerMeter(Call& call, int64_t request_bytes, const Results* results = nullptr);

  // For an InterruptionScope. True if the call is refused, is large and abandoned, or needs the
  // pool. The last result may be unfinished.
  bool MustStop();

  // Why MustStop was true.
  absl::StatusOr<Attempt> WhyStopped() const;

  // Counts all of a finished answer of many results.
  absl::Status Finish();
  // The same for one that is measured already.
  absl::Status Finish(size_t wire_bytes);

 private:
  void MeasureResults(int count);
  absl::Status Hold(int64_t answer_bytes);

  Call& call_;
  const int64_t request_bytes_;
  const Results* const results_;
  const bool on_pool_;
  const Effort start_ = EffortSoFar();

  int measured_results_ = 0;
  int64_t measured_bytes_ = 0;
  // Readings of Effort::answer_bytes: at the last MustStop, and where the measured results end.
  int64_t written_last_time_ = start_.answer_bytes;
  int64_t written_when_measured_ = start_.answer_bytes;
  absl::Status status_;
};

}  // namespace kverdict::server
