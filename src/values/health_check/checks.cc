#include "values/health_check/checks.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "values/time.h"

namespace kverdict::remediation {
namespace {

// Up to this many checks are tried in turn: most texts differ in length, which is quicker to see
// than their order.
constexpr size_t kFewChecks = 8;

}  // namespace

Checks::Checks(const CheckList& checks) {
  checks_.reserve(checks.size());
  for (const v1::RemediationCheck& check : checks) {
    checks_.push_back({check.type(), check.status(), ToDuration(check.timeout())});
  }
  std::sort(checks_.begin(), checks_.end(), [](const Check& a, const Check& b) {
    return std::tie(a.type, a.status, a.timeout) < std::tie(b.type, b.status, b.timeout);
  });
}

Timers Checks::Start(const Conditions& conditions, absl::Time now) const {
  if (checks_.empty() || conditions.empty()) return {};
  // Only the first condition of a type counts. Sorting brings it before its repeats.
  absl::InlinedVector<std::pair<const Check*, int>, 8> watched;
  for (int i = 0; i < conditions.size(); ++i) {
    if (const Check* type = FirstOfType(conditions[i].type())) watched.emplace_back(type, i);
  }
  if (watched.size() > 1) std::sort(watched.begin(), watched.end());

  Timers timers;
  const Check* previous_type = nullptr;
  for (const auto& [type, index] : watched) {
    if (std::exchange(previous_type, type) == type) continue;
    const v1::RemediationObservedCondition& condition = conditions[index];
    const Check* check = Shortest(condition.type(), condition.status());
    if (check == nullptr) continue;
    const Timer timer{ToTime(condition.last_transition_time()), check->timeout, &condition};
    if (!timer.start) timers.start_unknown = true;
    if (!timers.first_to_expire || timer.Left(now) < timers.first_to_expire->Left(now)) {
      timers.first_to_expire = timer;
    }
  }
  return timers;
}

const Checks::Check* Checks::FirstOfType(absl::string_view type) const {
  if (checks_.size() <= kFewChecks) {
    const auto* found = std::ranges::find(checks_, type, &Check::type);
    return found != checks_.end() ? found : nullptr;
  }
  const auto* found = std::partition_point(checks_.begin(), checks_.end(),
                                           [&](const Check& check) { return check.type < type; });
  return found != checks_.end() && found->type == type ? found : nullptr;
}

const Checks::Check* Checks::Shortest(absl::string_view type, absl::string_view status) const {
  if (checks_.size() <= kFewChecks) {
    const auto* found = std::find_if(checks_.begin(), checks_.end(), [&](const Check& check) {
      return check.status == status && check.type == type;
    });
    return found != checks_.end() ? found : nullptr;
  }
  const auto* found = std::partition_point(checks_.begin(), checks_.end(), [&](const Check& check) {
    return std::tie(check.type, check.status) < std::tie(type, status);
  });
  return found != checks_.end() && found->type == type && found->status == status ? found : nullptr;
}

}  // namespace kverdict::remediation
