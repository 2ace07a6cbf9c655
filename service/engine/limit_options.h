#pragma once

#include <cstdint>

#include "absl/time/time.h"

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

}  // namespace kverdict::server
