#pragma once

#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/remediation.pb.h"

namespace kverdict::remediation {

using CheckList = google::protobuf::RepeatedPtrField<v1::RemediationCheck>;
using Conditions = google::protobuf::RepeatedPtrField<v1::RemediationObservedCondition>;

// Runs while something is wrong with a machine; once it has expired the machine is unhealthy.
struct Timer {
  std::optional<absl::Time> start;  // Unknown: it starts now whenever asked, so it never expires.
  absl::Duration timeout;
  const v1::RemediationObservedCondition* condition = nullptr;  // Null for the startup timer.

  absl::Duration Left(absl::Time now) const { return start ? *start + timeout - now : timeout; }
  bool Expired(absl::Time now) const { return Left(now) < absl::ZeroDuration(); }
};

// What matters about the timers that one list of checks starts for one machine.
struct Timers {
  std::optional<Timer> first_to_expire;
  bool start_unknown = false;  // Of any of them.
};

// A list of checks, arranged so that a condition finds its own without trying them all.
class Checks {
 public:
  Checks() = default;
  // The checks must be valid, and must outlive this.
  explicit Checks(const CheckList& checks);

  Timers Start(const Conditions& conditions, absl::Time now) const;

  bool empty() const { return checks_.empty(); }
  size_t size() const { return checks_.size(); }
  absl::string_view TypeAt(size_t index) const { return checks_[index].type; }
  bool Watches(absl::string_view type) const { return FirstOfType(type) != nullptr; }
  bool Matches(absl::string_view type, absl::string_view status) const {
    return Shortest(type, status) != nullptr;
  }

 private:
  struct Check {
    absl::string_view type;
    absl::string_view status;
    absl::Duration timeout;
  };

  const Check* FirstOfType(absl::string_view type) const;
  // Checks that match the same condition share its start, so only the shortest has any effect.
  const Check* Shortest(absl::string_view type, absl::string_view status) const;

  absl::InlinedVector<Check, 4> checks_;  // Sorted by type, status and timeout.
};

}  // namespace kverdict::remediation
