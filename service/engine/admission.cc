#include "engine/admission.h"

#include <malloc.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace kverdict::server {

bool Budget::TryTake(int64_t amount, int64_t reserve) {
  int64_t used = used_;
  do {
    if (amount > capacity_ - reserve - used) return false;
  } while (!used_.compare_exchange_weak(used, used + amount));
  gauge_.Increment(static_cast<double>(amount));
  return true;
}

void Budget::Return(int64_t amount) {
  gauge_.Decrement(static_cast<double>(amount));
  used_ -= amount;
}

Limits::Limits(const LimitOptions& options, const LimitMetrics& metrics)
    : options_(options),
      metrics_(metrics),
      small_calls_(options.max_calls, metrics.small_calls_in_flight),
      large_calls_(options.max_large_calls, metrics.large_calls_in_flight),
      bytes_(options.max_bytes_in_flight, metrics.bytes_in_flight) {}

absl::Status Limits::CheckMessageBytes(int64_t bytes) const {
  if (bytes <= options_.max_message_bytes) return absl::OkStatus();
  return Refuse(
      Limit::kMessageBytes,
      absl::StrCat("the message has ", bytes, " bytes; the limit is ", options_.max_message_bytes));
}

absl::Status Limits::CheckBatchItems(int64_t items) const {
  if (items <= options_.max_batch_items) return absl::OkStatus();
  return Refuse(Limit::kBatchItems, absl::StrCat("the batch has ", items, " items; the limit is ",
                                                 options_.max_batch_items));
}

absl::Status Limits::CheckDumpBytes(int64_t bytes) const {
  if (bytes <= options_.max_dump_bytes) return absl::OkStatus();
  return Refuse(Limit::kDumpBytes,
                absl::StrCat("the documents have over ", options_.max_dump_bytes, " bytes"));
}

absl::Status Limits::CheckResultBytes(int64_t bytes) const {
  // Every client takes gRPC's default size, however little this server does.
  const int64_t limit = std::max(options_.max_message_bytes, LimitOptions().max_message_bytes);
  if (bytes <= limit) return absl::OkStatus();
  return Refuse(Limit::kMessageBytes, absl::StrCat("the answer needs a message of ", bytes,
                                                   " bytes; the limit is ", limit));
}

absl::Status Limits::CheckRoomFor(int64_t announced_bytes) const {
  if (announced_bytes <= kSmallCallBytes) return absl::OkStatus();
  if (large_calls_.left() < 1) return RefuseCall(/*large=*/true, /*is_stream=*/false);
  return bytes_.left() < announced_bytes ? RefuseBytes(announced_bytes) : absl::OkStatus();
}

absl::Status Limits::IdleTimeout() const {
  return Refuse(Limit::kIdleTimeout, "the client sent or read no message for " +
                                         absl::FormatDuration(options_.idle_timeout));
}

void Limits::ReleaseFreedMemory() {
#ifdef __GLIBC__
  if (memory_freed_.exchange(false)) malloc_trim(0);
#endif
}

absl::Status Limits::Refuse(Limit limit, absl::string_view reason) const {
  metrics_.refusals(limit).Increment();
  return {limit == Limit::kIdleTimeout ? absl::StatusCode::kDeadlineExceeded
                                       : absl::StatusCode::kResourceExhausted,
          absl::StrCat(kLimitNames.at(static_cast<size_t>(limit)), ": ", reason)};
}

absl::Status Limits::RefuseBytes(int64_t bytes) const {
  const int64_t limit = options_.max_bytes_in_flight;
  return Refuse(Limit::kBytesInFlight,
                absl::StrCat("the call needs ", bytes, " bytes of memory; the limit is ", limit,
                             bytes > limit ? "" : " for all calls together, so try again later"));
}

absl::Status Limits::RefuseCall(bool large, bool is_stream) const {
  const int64_t limit = large ? options_.max_large_calls : options_.max_calls;
  return Refuse(
      large ? Limit::kLargeCalls : Limit::kCalls,
      absl::StrCat("too many calls are in flight; the limit is ", limit,
                   is_stream ? ", and half of that for a stream" : "", ", so try again later"));
}

Admission::~Admission() {
  ReturnBytes();
  if (slot_ != nullptr) slot_->Return(1);
}

absl::Status Admission::OpenStream() {
  return TakeSlot(/*large=*/false, /*reserve=*/limits_.options_.max_calls / 2);
}

absl::Status Admission::Hold(int64_t bytes) {
  absl::Status admitted = TakeSlot(is_large() || bytes > kSmallCallBytes);
  if (!admitted.ok() || !is_large()) return admitted;
  if (bytes < bytes_) {
    limits_.bytes_.Return(bytes_ - bytes);
  } else if (!limits_.bytes_.TryTake(bytes - bytes_)) {
    return limits_.RefuseBytes(bytes);
  }
  bytes_ = bytes;
  return absl::OkStatus();
}

void Admission::ReturnBytes() {
  if (bytes_ == 0) return;
  limits_.bytes_.Return(bytes_);
  limits_.memory_freed_ = true;
  bytes_ = 0;
}

absl::Status Admission::TakeSlot(bool large, int64_t reserve) {
  Budget& wanted = large ? limits_.large_calls_ : limits_.small_calls_;
  if (slot_ == &wanted) return absl::OkStatus();
  if (!wanted.TryTake(1, reserve)) return limits_.RefuseCall(large, reserve > 0);
  if (slot_ != nullptr) slot_->Return(1);
  slot_ = &wanted;
  return absl::OkStatus();
}

}  // namespace kverdict::server
