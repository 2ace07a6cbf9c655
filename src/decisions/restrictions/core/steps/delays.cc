// Step 9: changes that are permitted, but not yet. Each rule returns when its delay ends.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

constexpr absl::Time kNoDelay = absl::InfinitePast();
constexpr absl::Duration kDay = absl::Hours(24);

// A field whose permitted value differs from its current one.
struct Change {
  Evaluation& run;
  const Container& container;
  Field field;

  bool rises() const {
    return Level(field, container.permitted[field]) > Level(field, container.current[field]);
  }

  // Lists `entry`, whose message is so far only the reason, and returns the end of its delay.
  absl::Time Delay(Entry entry) const {
    const absl::Time until = entry.until;
    entry.effect = v1::RESTRICTION_EFFECT_DELAY;
    const bool only_this = !entry.container.empty();
    absl::StrAppend(&entry.message, only_this ? ", so the change" : ", so changes such as that",
                    " of the ", NameOf(field), " of ", NameOf(container), " from ",
                    ValueText(field, container.current[field]), " to ",
                    ValueText(field, container.permitted[field]), " must wait",
                    until == kUnknownTime ? "" : absl::StrCat(" until ", TimeText(until)), ".");
    run.ledger.Add(std::move(entry));
    return until;
  }
};

absl::Time RecentCpuLimitRemoval(const Change& change) {
  if (change.rises() || change.container.current[kCpuLimit]) return kNoDelay;
  const std::optional<absl::Time> removed = ToTime(change.container.facts->cpu_limit_remove_time());
  if (!removed || change.run.now >= *removed + kDay) return kNoDelay;
  return change.Delay(
      {.rule = ResourceOf(change.field) == kCpu ? rule::kRecentCpuLimitRemovalHoldsCpu
                                                : rule::kRecentCpuLimitRemovalHoldsMemory,
       .container = change.container.name(),
       .resource = ToProto(change.field),
       .until = *removed + kDay,
       .message = absl::StrCat("Usage has not settled since the CPU limit was removed at ",
                               TimeText(*removed))});
}

struct IncreaseCap {
  const Rule& rule;
  Field field;
  bool weekly;
  int32_t by_default;
};

constexpr std::array<IncreaseCap, 4> kIncreaseCaps = {{
    {rule::kMemoryLimitDailyIncreases, kMemoryLimit, false, 3},
    {rule::kMemoryLimitWeeklyIncreases, kMemoryLimit, true, 7},
    {rule::kCpuRequestDailyIncreases, kCpuRequest, false, 3},
    {rule::kCpuRequestWeeklyIncreases, kCpuRequest, true, 6},
}};

absl::Time CapReached(const Change& change, const IncreaseCap& cap) {
  const Container& container = change.container;
  const FieldSettings& settings = change.run.SettingsOf(container).fields[cap.field];
  const Setting<int32_t>& setting =
      cap.weekly ? settings.weekly_increases : settings.daily_increases;
  const int count =
      (cap.weekly ? container.increases_this_week : container.increases_today)[cap.field];
  const int32_t most = setting.Or(cap.by_default);
  if (count < most) return kNoDelay;
  const absl::Time now = change.run.now;
  const absl::Time next_period = cap.weekly ? StartOfWeek(now) + 7 * kDay : StartOfDay(now) + kDay;
  return change.Delay({.rule = cap.rule,
                       .container = container.name(),
                       .resource = ToProto(cap.field),
                       .threshold = absl::StrCat(most),
                       .origin = setting.origin(),
                       .until = most == 0 ? kUnknownTime : next_period,
                       .message = absl::StrCat("The value has risen ", Counted(count, "time"),
                                               cap.weekly ? " this week" : " today",
                                               " and the cap is ", most, SourceOf(setting))});
}

absl::Time IncreaseCaps(const Change& change) {
  absl::Time until = kNoDelay;
  if (!change.run.automated || !change.rises()) return until;
  for (const IncreaseCap& cap : kIncreaseCaps) {
    if (cap.field == change.field) until = std::max(until, CapReached(change, cap));
  }
  return until;
}

absl::Duration DefaultInterval(const Change& change) {
  if (!change.rises() && change.run.Is(v1::WORKLOAD_KIND_DAEMON_SET)) return absl::Hours(4);
  if (!change.rises() && change.run.Is(v1::WORKLOAD_KIND_STATEFUL_SET)) return kDay;
  return absl::Minutes(30);
}

absl::Time Frequency(const Change& change) {
  const Evaluation& run = change.run;
  const bool rises = change.rises();
  const auto& setting = rises ? run.settings.increase_interval : run.settings.decrease_interval;
  const absl::Time last = rises ? run.last_increase : run.last_decrease;
  const absl::Duration interval = setting.Or(DefaultInterval(change));
  if (run.now >= last + interval) return kNoDelay;
  return change.Delay({.rule = rises ? rule::kIncreaseFrequency : rule::kDecreaseFrequency,
                       .origin = setting.origin(),
                       .until = last + interval,
                       .message = absl::StrCat(
                           rises ? "Increases" : "Decreases", " must be ", GoDurationText(interval),
                           " apart", SourceOf(setting), ", and the last was at ", TimeText(last))});
}

v1::ResiliencyRisk BypassRisk(const Evaluation& run) {
  return run.settings.window_bypass_risk.Or(v1::RESILIENCY_RISK_NONE);
}

// The first instant from `time` on at which the maintenance window lets the change through.
absl::Time WindowAllows(const Change& change, absl::Time time) {
  const Evaluation& run = change.run;
  const std::optional<WeeklyWindow>& window = run.settings.window.value;
  if (!run.automated || !window || time == kUnknownTime) return time;
  const bool bypasses = change.rises() && BypassRisk(run) != v1::RESILIENCY_RISK_NONE &&
                        run.request.resiliency_risk() >= BypassRisk(run);
  return bypasses ? time : window->NextOpen(time).value_or(kUnknownTime);
}

absl::Time MaintenanceWindow(const Change& change) {
  const Evaluation& run = change.run;
  const absl::Time opening = WindowAllows(change, run.now);
  if (opening == run.now) return kNoDelay;
  if (change.rises() && BypassRisk(run) != v1::RESILIENCY_RISK_NONE) {
    const auto& setting = run.settings.window_bypass_risk;
    change.Delay(
        {.rule = rule::kResiliencyBelowThreshold,
         .threshold = std::string(RiskName(BypassRisk(run))),
         .origin = setting.origin(),
         .until = opening,
         .message = absl::StrCat("The resiliency risk is ", RiskName(run.request.resiliency_risk()),
                                 ", and bypassing the maintenance window takes ",
                                 RiskName(BypassRisk(run)), SourceOf(setting))});
  }
  return change.Delay(
      {.rule = rule::kMaintenanceWindow,
       .origin = run.settings.window.origin(),
       .until = opening,
       .message = absl::StrCat("The maintenance window", SourceOf(run.settings.window),
                               opening == kUnknownTime ? " never opens" : " is closed")});
}

absl::Time ConcurrentReplicaSets(const Change& change) {
  const Setting<bool>& pause = change.run.settings.pause_during_rollout;
  const int32_t active = change.run.request.active_replica_sets();
  if (!pause.Or(true) || active < 2) return kNoDelay;
  return change.Delay(
      {.rule = rule::kConcurrentReplicaSets,
       .origin = pause.origin(),
       .message = absl::StrCat("A rollout is under way, with ", active, " active ReplicaSets")});
}

// Rules about one field of one container.
constexpr std::array kFieldRules = {RecentCpuLimitRemoval, IncreaseCaps};
// Rules for automated workloads that depend only on the change's direction.
constexpr std::array kDirectionRules = {Frequency, MaintenanceWindow, ConcurrentReplicaSets};

template <typename Rules>
absl::Time LatestEnd(const Rules& rules, const Change& change) {
  absl::Time until = kNoDelay;
  for (const auto delay : rules) until = std::max(until, delay(change));
  return until;
}

// Tests the rules on each change, and those about a direction only on its first.
class Schedule {
 public:
  absl::Time EndOfDelays(const Change& change) {
    const absl::Time own = LatestEnd(kFieldRules, change);
    if (!change.run.automated) return own;
    std::optional<absl::Time>& shared = change.rises() ? increases_ : decreases_;
    if (!shared) shared = LatestEnd(kDirectionRules, change);
    return std::max(own, *shared);
  }

 private:
  std::optional<absl::Time> increases_;
  std::optional<absl::Time> decreases_;
};

}  // namespace

Delays ApplyDelays(Evaluation& run) {
  Delays delays;
  Schedule schedule;
  for (Container& container : run.containers) {
    for (const Field field : kFields) {
      if (container.permitted[field] == container.current[field]) continue;
      const Change change = {run, container, field};
      const absl::Time until = schedule.EndOfDelays(change);
      if (until == kNoDelay) continue;
      delays.any = true;
      delays.first_due = std::min(delays.first_due, WindowAllows(change, until));
      container.values[field] = container.current[field];
      if (!IsLimit(field) && container.facts->scale_limits()) container.Keep(ResourceOf(field));
    }
  }
  return delays;
}

}  // namespace kverdict::restrictions
