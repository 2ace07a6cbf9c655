#include "engine/answer_meter.h"

#include "values/errors.h"

namespace kverdict::server {
namespace {

// A result's size in memory, with its serialized copy, for each byte of that copy.
constexpr int64_t kMemoryPerResultByte = 6;

// What a receiving thread may spend on one call: some milliseconds.
constexpr int64_t kMaxReceivingAnswerBytes = int64_t{1} << 20;
constexpr int64_t kMaxReceivingSteps = int64_t{1} << 19;

}  // namespace

AnswerMeter::AnswerMeter(Call& call, int64_t request_bytes, const Results* results)
    : call_(call),
      request_bytes_(request_bytes),
      results_(results),
      on_pool_(call.admission().is_large()) {}

bool AnswerMeter::MustStop() {
  const Effort effort = EffortSoFar();
  // While a call is small, what is not counted as written is in proportion to its small request.
  if (results_ != nullptr && call_.admission().is_large() &&
      measured_results_ < results_->size() - 1) {
    MeasureResults(results_->size() - 1);
    written_when_measured_ = written_last_time_;
  }
  written_last_time_ = effort.answer_bytes;
  const int64_t answer_bytes = measured_bytes_ + effort.answer_bytes - written_when_measured_;
  status_ = Hold(answer_bytes);
  if (!status_.ok()) return true;
  if (on_pool_ || (answer_bytes <= kMaxReceivingAnswerBytes &&
                   effort.steps - start_.steps <= kMaxReceivingSteps)) {
    return false;
  }
  status_ = call_.admission().BecomeLarge();
  return true;
}

absl::StatusOr<Attempt> AnswerMeter::WhyStopped() const {
  KVERDICT_RETURN_IF_ERROR(status_);
  return Attempt::kNeedsPool;
}

absl::Status AnswerMeter::Finish() {
  MeasureResults(results_->size());
  return Hold(measured_bytes_);
}

absl::Status AnswerMeter::Finish(size_t wire_bytes) {
  return Hold(static_cast<int64_t>(wire_bytes));
}

void AnswerMeter::MeasureResults(int count) {
  for (; measured_results_ < count; ++measured_results_) {
    measured_bytes_ += static_cast<int64_t>(results_->Get(measured_results_).ByteSizeLong());
  }
}

absl::Status AnswerMeter::Hold(int64_t answer_bytes) {
  Admission& admission = call_.admission();
  if (!admission.is_large() && answer_bytes <= kSmallCallBytes) return absl::OkStatus();
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  return admission.Hold(request_bytes_ + answer_bytes * kMemoryPerResultByte);
}

}  // namespace kverdict::server
