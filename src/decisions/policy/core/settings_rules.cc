#include "decisions/policy/core/settings_rules.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "decisions/policy/rules.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::policy {
namespace {

namespace rule = rules::policy;

constexpr absl::Duration kReboot = absl::Minutes(2);
constexpr absl::Duration kBoot = absl::Minutes(5);

// Empty if it is no status in any case.
absl::string_view MeantStatus(const Condition& condition) {
  for (const absl::string_view status : {"True", "False", "Unknown"}) {
    if (absl::EqualsIgnoreCase(condition.status, status)) return status;
  }
  return "";
}

bool IsReadyCheck(const Condition& condition) {
  return condition.type == (condition.of_machine ? "NodeReady" : "Ready");
}

// The functions up to Report describe an entry that breaks their rule, and are empty for others.

std::string BadStatus(const Condition& condition) {
  const absl::string_view meant = MeantStatus(condition);
  if (condition.status_is_boolean) {
    return absl::StrCat(".status is the boolean ", condition.status, ", not ", Quoted(meant));
  }
  if (HasPlaceholder(condition.status) || meant == condition.status) return "";
  if (meant.empty() && !condition.of_machine && !IsReadyCheck(condition)) return "";
  return absl::StrCat(".status is ", Quoted(condition.status), ", which ", Echo(condition.type),
                      " never has");
}

std::string HealthyState(const Condition& condition) {
  struct State {
    bool of_machine;
    absl::string_view type;
    absl::string_view status;
  };
  constexpr auto kHealthy = std::to_array<State>({{false, "Ready", "True"},
                                                  {false, "MemoryPressure", "False"},
                                                  {false, "DiskPressure", "False"},
                                                  {false, "PIDPressure", "False"},
                                                  {false, "NetworkUnavailable", "False"},
                                                  {true, "NodeReady", "True"},
                                                  {true, "NodeHealthy", "True"},
                                                  {true, "InfrastructureReady", "True"}});
  for (const State& state : kHealthy) {
    if (state.of_machine == condition.of_machine && state.type == condition.type &&
        state.status == MeantStatus(condition)) {
      return absl::StrCat(" lists ", state.type, "=", state.status, ", which a healthy ",
                          state.of_machine ? "Machine" : "Node", " reports");
    }
  }
  return "";
}

std::string ShortTimeout(const Condition& condition) {
  const absl::string_view status = MeantStatus(condition);
  if (!IsReadyCheck(condition) || (status != "False" && status != "Unknown") ||
      !condition.timeout || *condition.timeout >= kReboot) {
    return "";
  }
  return absl::StrCat(" replaces a machine after ", DurationText(*condition.timeout), " of ",
                      condition.type, "=", status, ", which a reboot may outlast");
}

// One finding for all the entries that break the rule.
void Report(const Settings& settings, const Rule& broken, std::string (*describe)(const Condition&),
            Findings& findings) {
  constexpr int kListed = 3;
  std::string message;
  int count = 0;
  for (const Condition& condition : settings.conditions) {
    const std::string problem = describe(condition);
    if (problem.empty() || ++count > kListed) continue;
    absl::StrAppend(&message, count > 1 ? "; " : "", condition.path, problem);
  }
  if (count > kListed) absl::StrAppend(&message, "; and ", count - kListed, " more");
  if (count > 0) AddFinding(findings, broken, message + ".");
}

void JudgeBounds(const Settings& settings, Findings& findings) {
  if (!settings.bounds) return;
  const remediation::Bounds& bounds = *settings.bounds;
  if (NeverRemediates(bounds)) {
    AddFinding(findings, rule::kNeverRemediates,
               absl::StrCat(settings.bound, ", so no machine can ever be remediated."));
  }
  if (bounds.range && bounds.range->lower > 1) {
    AddFinding(findings, rule::kRangeSkipsOne,
               absl::StrCat(settings.bound, ", so nothing is remediated until ",
                            bounds.range->lower, " machines are not healthy at once."),
               absl::StrCat("Write [0-", bounds.range->upper, "]."));
  }
}

}  // namespace

bool NeverRemediates(const remediation::Bounds& bounds) {
  return (bounds.range ? bounds.range->upper : bounds.max_unhealthy.value) <= 0;
}

const Condition* FindReadyCheck(const Settings& settings, absl::string_view status) {
  for (const Condition& condition : settings.conditions) {
    if (IsReadyCheck(condition) && MeantStatus(condition) == status) return &condition;
  }
  return nullptr;
}

void JudgeSettings(const Settings& settings, Findings& findings) {
  Report(settings, rule::kBadStatus, BadStatus, findings);
  Report(settings, rule::kHealthyIsUnhealthy, HealthyState, findings);
  JudgeBounds(settings, findings);
  const Condition* not_ready = FindReadyCheck(settings, "False");
  if (not_ready != nullptr && settings.all_conditions_known &&
      FindReadyCheck(settings, "Unknown") == nullptr) {
    AddFinding(findings, rule::kUnreachableIgnored,
               absl::StrCat(not_ready->path, " lists ", not_ready->type,
                            "=False, but nothing lists Unknown, which a dead Node shows."));
  }
  if (settings.built_in) Report(settings, rule::kShortTimeout, ShortTimeout, findings);
  const absl::Duration startup = settings.startup_timeout.value_or(absl::ZeroDuration());
  if (startup > absl::ZeroDuration() && startup < kBoot) {
    AddFinding(findings, rule::kShortStartup,
               absl::StrCat(settings.startup_path, " is ", DurationText(startup),
                            ": a machine that boots slower is replaced, and so is the next."));
  }
}

}  // namespace kverdict::policy
