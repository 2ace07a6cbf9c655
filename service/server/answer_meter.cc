#include "server/answer_meter.h"

namespace kverdict::server {
namespace {

// A result's size in memory, with its serialized copy, for each byte of that copy.
constexpr int64_t kMemoryPerResultByte = 6;

}  // namespace

bool AnswerMeter::MustStop(const google::protobuf::RepeatedPtrField<v1::DecisionResult>& results) {
  for (; counted_ < results.size(); ++counted_) {
    answer_bytes_ += static_cast<int64_t>(results[counted_].ByteSizeLong());
  }
  Admission& admission = call_.admission();
  if (!admission.is_large() && answer_bytes_ <= kSmallCallBytes) return false;
  status_ = call_.Abandoned();
  if (status_.ok()) status_ = admission.Hold(request_bytes_ + answer_bytes_ * kMemoryPerResultByte);
  return !status_.ok();
}

}  // namespace kverdict::server
