#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace kverdict::causes::owner {

// What a KubeadmControlPlane notes about a remediation, as JSON in an annotation.
struct Record {
  enum class State : uint8_t { kAbsent, kValid, kMalformed };

  State state = State::kAbsent;
  std::string machine = {};
  absl::Time time = absl::InfinitePast();
  int64_t retry_count = 0;
};

// Takes what Go's decoder takes: keys in any case, further keys, and `null` for anything.
Record ParseRecord(absl::string_view json);

}  // namespace kverdict::causes::owner
