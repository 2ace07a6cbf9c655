#pragma once

#include <prometheus/gauge.h>

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "telemetry/limit_metrics.h"

namespace kverdict::server {

// One member a flag of `kverdict serve`. docs/operating.md describes each.
struct LimitOptions {
  int64_t max_message_bytes = int64_t{4} << 20;
  int64_t max_batch_items = 1000;
  int64_t max_dump_bytes = int64_t{256} << 20;
  int64_t max_calls = 1000;
  int64_t max_large_calls = 64;
  int64_t max_bytes_in_flight = int64_t{512} << 20;
  int64_t workers = 2;
  absl::Duration idle_timeout = absl::Seconds(30);
};

// A call whose request and response each stay within this is small: it is decided on the thread
// that received it. Any other is large.
inline constexpr int64_t kSmallCallBytes = int64_t{128} << 10;

// An amount that all calls share.
class Budget {
 public:
  Budget(int64_t capacity, prometheus::Gauge& gauge) : capacity_(capacity), gauge_(gauge) {}

  // Fails unless `reserve` would be left.
  [[nodiscard]] bool TryTake(int64_t amount, int64_t reserve = 0);
  void Return(int64_t amount);
  int64_t used() const { return used_; }
  int64_t left() const { return capacity_ - used_; }

 private:
  const int64_t capacity_;
  prometheus::Gauge& gauge_;
  std::atomic<int64_t> used_ = 0;
};

// The limits of a server. Safe from any thread.
class Limits {
 public:
  Limits(const LimitOptions& options, const LimitMetrics& metrics);

  // Each returns RESOURCE_EXHAUSTED, with the flag's name, for an amount over its limit.
  absl::Status CheckMessageBytes(int64_t bytes) const;
  absl::Status CheckBatchItems(int64_t items) const;
  absl::Status CheckDumpBytes(int64_t bytes) const;
  absl::Status CheckResultBytes(int64_t bytes) const;

  // Refuses a large call for which there is no room at this moment. It takes nothing: a call counts
  // once its bytes have come, or a client could use up the limits by announcing them.
  absl::Status CheckRoomFor(int64_t announced_bytes) const;

  // The status of a call whose client has been silent for --idle-timeout.
  absl::Status IdleTimeout() const;

  int64_t calls_in_flight() const { return small_calls_.used() + large_calls_.used(); }

  // Gives back to the system what large calls have freed since the last time. The allocator would
  // keep it for the thread that used it, so that each worker could come to hold the whole budget.
  void ReleaseFreedMemory();

 private:
  friend class Admission;

  absl::Status Refuse(Limit limit, absl::string_view reason) const;
  absl::Status RefuseBytes(int64_t bytes) const;
  absl::Status RefuseCall(bool large, bool is_stream) const;

  const LimitOptions options_;
  const LimitMetrics& metrics_;
  Budget small_calls_;
  Budget large_calls_;
  Budget bytes_;
  std::atomic<bool> memory_freed_ = false;
};

// One call's share of the limits, returned when it is destroyed. Small and large calls are counted
// apart, so that dumps cannot starve a controller.
class Admission {
 public:
  explicit Admission(Limits& limits) : limits_(limits) {}
  Admission(const Admission&) = delete;
  ~Admission();

  // Admits a stream. It can stay open while doing nothing, so it must leave half of --max-calls
  // to the typed calls.
  absl::Status OpenStream();

  // Declares that the call now holds `bytes`, more or fewer than before. Past kSmallCallBytes it
  // becomes large, and stays so. If refused, it keeps the share that it had.
  absl::Status Hold(int64_t bytes);

  // Makes the call large, however little it holds.
  absl::Status BecomeLarge() { return TakeSlot(/*large=*/true); }

  // Gives back the bytes of a call that has freed them.
  void ReturnBytes();

  int64_t bytes() const { return bytes_; }
  bool is_large() const { return slot_ == &limits_.large_calls_; }

 private:
  absl::Status TakeSlot(bool large, int64_t reserve = 0);

  Limits& limits_;
  Budget* slot_ = nullptr;
  int64_t bytes_ = 0;
};

}  // namespace kverdict::server
