#include "values/health_check/policy.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

// GCC 12 loses track of which half of an InlinedVector's union is in use.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace kverdict::remediation {
namespace {

constexpr absl::string_view kDefaultMaxUnhealthy = "100%";
constexpr absl::Duration kDefaultStartupTimeout = absl::Minutes(10);

bool IsDigits(absl::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), absl::ascii_isdigit);
}

absl::StatusOr<Range> ParseRange(absl::string_view text) {
  const auto refuse = [&](const auto&... problem) {
    return absl::InvalidArgumentError(absl::StrCat(Quoted(text), problem...));
  };
  const bool bracketed = absl::StartsWith(text, "[") && absl::EndsWith(text, "]");
  const std::pair<absl::string_view, absl::string_view> ends =
      absl::StrSplit(bracketed ? text.substr(1, text.size() - 2) : text, absl::MaxSplits('-', 1));
  if (!IsDigits(ends.first) || !IsDigits(ends.second)) {
    return refuse(" is not a range; write one such as [1-3]");
  }
  Range range;
  if (!absl::SimpleAtoi(ends.first, &range.lower) || !absl::SimpleAtoi(ends.second, &range.upper)) {
    return refuse(" has an end that does not fit 32 bits; write at most 2147483647");
  }
  if (range.lower > range.upper) {
    return refuse(" starts above its end; write [", range.upper, "-", range.lower, "]");
  }
  return range;
}

// Empty if nothing is wrong.
absl::string_view TimeoutProblem(const google::protobuf::Duration& timeout) {
  if (!IsValid(timeout)) return kInvalidDuration;
  return timeout.seconds() < 0 || timeout.nanos() < 0 ? "is negative; write 0 or more" : "";
}

absl::Status ValidateChecks(const CheckList& checks, absl::string_view path,
                            absl::string_view timeout_key) {
  for (int i = 0; i < checks.size(); ++i) {
    const auto refuse = [&](absl::string_view key, absl::string_view problem) {
      return InvalidField(absl::StrCat(path, "[", i, "].", key), problem);
    };
    const v1::RemediationCheck& check = checks[i];
    if (check.type().empty()) return refuse("type", "required; name a condition, such as Ready");
    if (check.status().empty()) {
      return refuse("status", "required; give the status that is bad, such as \"False\"");
    }
    if (!check.has_timeout()) {
      return refuse(timeout_key, "required; say how long the status is tolerated");
    }
    if (const absl::string_view problem = TimeoutProblem(check.timeout()); !problem.empty()) {
      return refuse(timeout_key, problem);
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateForDialect(const v1::RemediationPolicy& policy, const Dialect& dialect,
                                const PolicyPaths& paths) {
  if (!dialect.has_range && !policy.unhealthy_range().empty()) {
    return InvalidField(paths.unhealthy_range,
                        absl::StrCat(dialect.name, " has no range; use ", paths.max_unhealthy));
  }
  if (!dialect.has_machine_checks && !policy.machine_checks().empty()) {
    return InvalidField(paths.machine_checks,
                        absl::StrCat(dialect.name, " has no machine checks; remove them"));
  }
  if (!v1::RemediationStrategy_IsValid(policy.strategy())) {
    return InvalidField("policy.strategy", absl::StrCat(policy.strategy(), " is not a strategy"));
  }
  if (!dialect.repairs_by_annotation &&
      policy.strategy() == v1::REMEDIATION_STRATEGY_EXTERNAL_ANNOTATION) {
    return InvalidField("policy.strategy",
                        absl::StrCat("only OpenShift remediates by annotation; with ", dialect.name,
                                     " use REMEDIATION_STRATEGY_EXTERNAL_REQUEST"));
  }
  return absl::OkStatus();
}

absl::Status ParseBounds(const v1::RemediationPolicy& given, const PolicyPaths& paths,
                         Policy& policy) {
  policy.bound_as_written = given.max_unhealthy();
  if (policy.bound_as_written.empty()) policy.bound_as_written = kDefaultMaxUnhealthy;
  const absl::StatusOr<IntOrPercent> max_unhealthy = ParseIntOrPercent(policy.bound_as_written);
  if (!max_unhealthy.ok()) return AtField(paths.max_unhealthy, max_unhealthy.status());
  policy.max_unhealthy = *max_unhealthy;

  if (given.unhealthy_range().empty()) return absl::OkStatus();
  const absl::StatusOr<Range> range = ParseRange(given.unhealthy_range());
  if (!range.ok()) return AtField(paths.unhealthy_range, range.status());
  policy.range = *range;
  policy.bound_as_written = given.unhealthy_range();
  return absl::OkStatus();
}

}  // namespace

int32_t Bounds::Limit(int32_t total) const {
  if (range) return range->upper;
  const int64_t lowest = dialect->negative_limit_is_zero ? 0 : std::numeric_limits<int32_t>::min();
  return static_cast<int32_t>(std::clamp<int64_t>(max_unhealthy.RoundedDown(total), lowest,
                                                  std::numeric_limits<int32_t>::max()));
}

absl::StatusOr<Policy> ParsePolicy(const v1::RemediationPolicy& policy,
                                   v1::RemediationDialect dialect, const PolicyPaths& paths) {
  Policy parsed;
  parsed.dialect = &DialectOf(dialect);
  KVERDICT_RETURN_IF_ERROR(ValidateForDialect(policy, *parsed.dialect, paths));
  KVERDICT_RETURN_IF_ERROR(ParseBounds(policy, paths, parsed));
  if (const absl::string_view problem = TimeoutProblem(policy.node_startup_timeout());
      !problem.empty()) {
    return InvalidField(paths.node_startup_timeout, problem);
  }
  KVERDICT_RETURN_IF_ERROR(
      ValidateChecks(policy.node_checks(), paths.node_checks, paths.check_timeout));
  KVERDICT_RETURN_IF_ERROR(
      ValidateChecks(policy.machine_checks(), paths.machine_checks, paths.check_timeout));

  parsed.startup_timeout = policy.has_node_startup_timeout()
                               ? ToDuration(policy.node_startup_timeout())
                               : kDefaultStartupTimeout;
  parsed.node_checks = Checks(policy.node_checks());
  parsed.machine_checks = Checks(policy.machine_checks());
  if (policy.strategy() != v1::REMEDIATION_STRATEGY_UNSPECIFIED)
    parsed.strategy = policy.strategy();
  return parsed;
}

}  // namespace kverdict::remediation
