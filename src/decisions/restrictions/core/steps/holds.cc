// Step 4: rules that stop a value somewhere between its current value and the proposed one.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/memory_safety.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/sizing/jvm.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

constexpr double kThrottledPercent = 5;
constexpr double kDefaultMinWasteUsd = 5;
constexpr int64_t kJvmLimitPercent = 125;  // A JVM also uses memory outside its heap.
constexpr int64_t kPeakPercent = 110;
constexpr absl::Duration kOomKillHold = absl::Hours(7 * 24);

// The CPU limit has no such settings.
constexpr PerField<const Rule*> kIncreaseRules = {&rule::kCpuRequestIncreaseDisabled, nullptr,
                                                  &rule::kMemoryRequestIncreaseDisabled,
                                                  &rule::kMemoryLimitIncreaseDisabled};
constexpr PerField<const Rule*> kDecreaseRules = {&rule::kCpuRequestDecreaseDisabled, nullptr,
                                                  &rule::kMemoryRequestDecreaseDisabled,
                                                  &rule::kMemoryLimitDecreaseDisabled};

// Lists the objections to one proposal, and finds the bound nearest to the current value.
class Holds {
 public:
  explicit Holds(const Proposal& proposal) : proposal_(proposal), allowed_(proposal.value) {}

  void Add(const Objection& objection) { Add(objection.bound, proposal_.EntryFor(objection)); }

  void Add(Amount bound, Entry entry) {
    proposal_.run.ledger.Add(std::move(entry));
    const int64_t level = Level(proposal_.field, bound);
    const int64_t so_far = Level(proposal_.field, allowed_);
    if (proposal_.Falls() ? level > so_far : level < so_far) allowed_ = bound;
  }

  Amount allowed() const { return allowed_; }

 private:
  const Proposal& proposal_;
  Amount allowed_;
};

Amount Ceiling(const Proposal& p) {
  const Amount original = p.container.original[p.field];
  return original && *original > Level(p.field, p.current()) ? original : p.current();
}

Amount Floor(const Proposal& p) {
  const Amount original = p.container.original[p.field];
  return original && *original < Level(p.field, p.current()) ? original : p.current();
}

// Explains a ceiling or floor that is not the current value.
absl::string_view PastOriginal(const Proposal& p, Amount bound) {
  return bound == p.current() ? "" : " past the original value";
}

const Setting<bool>& KeepLimit(const Proposal& p) {
  return p.run.SettingsOf(p.container).keep_cpu_limit;
}

bool KeepsCpuLimit(const Proposal& p) { return KeepLimit(p).Or(p.run.automated); }

bool RemovesCpuLimit(const Proposal& p) { return p.field == kCpuLimit && !p.value; }

void IncreaseDisabled(const Proposal& p, Holds& holds) {
  const Setting<bool>& enabled = p.settings().increase_enabled;
  const Amount ceiling = Ceiling(p);
  if (p.field == kCpuLimit || enabled.Or(!p.run.automated) || !p.Above(ceiling)) return;
  holds.Add({.rule = *kIncreaseRules[p.field],
             .bound = ceiling,
             .origin = enabled.origin(),
             .reason = absl::StrCat("Increases", PastOriginal(p, ceiling), " are disabled",
                                    SourceOf(enabled))});
}

void DecreaseDisabled(const Proposal& p, Holds& holds) {
  const Setting<bool>& enabled = p.settings().decrease_enabled;
  const bool by_default = !p.run.automated || p.field != kMemoryLimit;
  const Amount floor = Floor(p);
  if (p.field == kCpuLimit || enabled.Or(by_default) || !p.Below(floor)) return;
  holds.Add({.rule = *kDecreaseRules[p.field],
             .bound = floor,
             .origin = enabled.origin(),
             .reason = absl::StrCat(floor ? "Decreases" : "Decreases, such as a first limit,",
                                    PastOriginal(p, floor), " are disabled", SourceOf(enabled))});
}

void KeepCpuLimit(const Proposal& p, Holds& holds) {
  if (!RemovesCpuLimit(p) || !KeepsCpuLimit(p)) return;
  holds.Add({.rule = rule::kKeepCpuLimit,
             .bound = p.current(),
             .origin = KeepLimit(p).origin(),
             .reason = absl::StrCat("keepLimit is on", SourceOf(KeepLimit(p)))});
}

void CpuLimitRequired(const Proposal& p, Holds& holds) {
  if (!RemovesCpuLimit(p)) return;
  int listed = 0;
  for (const absl::string_view origin : p.run.ranges_needing_cpu_limit) {
    if (listed++ > 0 && !p.run.MayListFurther()) break;
    holds.Add(
        {.rule = rule::kLimitRange,
         .bound = p.current(),
         .origin = origin,
         .reason = absl::StrCat(OriginOr(origin, "A LimitRange"),
                                " requires a CPU limit or would put one back"),
         .remedy = "Remove cpu from the LimitRange's max, default and maxLimitRequestRatio."});
  }
  listed = 0;
  for (const absl::string_view origin : p.run.quotas_needing_cpu_limit) {
    if (listed++ > 0 && !p.run.MayListFurther()) break;
    holds.Add({.rule = rule::kResourceQuota,
               .bound = p.current(),
               .origin = origin,
               .reason = absl::StrCat(OriginOr(origin, "A ResourceQuota"),
                                      " counts limits.cpu and refuses pods without one"),
               .remedy = "Remove limits.cpu from the quota's spec.hard."});
  }
}

void CpuLimitRemoval(const Proposal& p, Holds& holds) {
  const bool limit_goes = p.container.facts->remove_cpu_limit() && p.container.current[kCpuLimit] &&
                          !KeepsCpuLimit(p) && p.run.ranges_needing_cpu_limit.empty() &&
                          p.run.quotas_needing_cpu_limit.empty();
  if (!limit_goes || !p.Falls()) return;
  holds.Add({.rule = p.resource() == kCpu ? rule::kCpuLimitRemovalHoldsCpu
                                          : rule::kCpuLimitRemovalHoldsMemory,
             .bound = p.current(),
             .reason = "The CPU limit is being removed, and usage may grow once throttling ends"});
}

void Throttling(const Proposal& p, Holds& holds) {
  const double throttled = p.container.facts->cpu_throttled_percent();
  const Amount limit = p.container.current[kCpuLimit];
  if (p.field != kCpuRequest || !p.Falls() || !limit) return;
  if (!KeepsCpuLimit(p) || throttled < kThrottledPercent) return;
  holds.Add({.rule = rule::kKeepCpuLimitThrottling,
             .bound = p.current(),
             .origin = KeepLimit(p).origin(),
             .reason = absl::StrCat("The container is throttled ", NumberText(throttled),
                                    "% of the time under a CPU limit of ", AmountText(kCpu, limit),
                                    " that is kept", SourceOf(KeepLimit(p)))});
}

void DaemonSetDecreaseOnly(const Proposal& p, Holds& holds) {
  if (!p.run.automated || !p.run.Is(v1::WORKLOAD_KIND_DAEMON_SET)) return;
  if (RemovesCpuLimit(p) || !p.Above(Ceiling(p))) return;
  holds.Add({.rule = rule::kDaemonSetDecreaseOnly,
             .bound = Ceiling(p),
             .reason = "A DaemonSet's pods must fit on every node, however full it is"});
}

// That percentage of `bytes`, rounded up to whole MiB.
int64_t WithMargin(int64_t bytes, int64_t percent) {
  const int64_t mebibytes = (bytes * percent + 100 * kMebibyte - 1) / (100 * kMebibyte);
  return std::min(mebibytes * kMebibyte, kMaxQuantity);
}

// Stops a falling memory field at `need`, which follows from `measured`, and never raises it.
void HoldAtNeed(const Proposal& p, Holds& holds, const Rule& rule, int64_t measured, int64_t need,
                std::string reason) {
  const Amount bound = need < Level(p.field, p.current()) ? Amount(need) : p.current();
  Entry entry = p.EntryFor({.rule = rule, .bound = bound, .reason = std::move(reason)});
  entry.threshold = AmountText(kMemory, measured);
  holds.Add(bound, std::move(entry));
}

void JvmHeap(const Proposal& p, Holds& holds) {
  if (p.resource() != kMemory || !p.Falls()) return;
  const int64_t heap = JvmHeapBytes(*p.container.facts);
  const int64_t need = IsLimit(p.field) ? WithMargin(heap, kJvmLimitPercent) : heap;
  if (!p.Below(need)) return;
  std::string reason = absl::StrCat("The JVM's heap is ", AmountText(kMemory, heap));
  if (IsLimit(p.field)) {
    absl::StrAppend(&reason, ", and with what it uses outside the heap it needs ",
                    AmountText(kMemory, need));
  }
  HoldAtNeed(p, holds, rule::kJvmHeap, heap, need, std::move(reason));
}

void MemoryInUse(const Proposal& p, Holds& holds) {
  const int64_t peak = p.container.peak_memory.value_or(0);
  const int64_t need = MemoryNeed(p.container);
  if (p.resource() != kMemory || !p.Falls() || !p.Below(need)) return;
  HoldAtNeed(
      p, holds, rule::kMemoryInUse, peak, need,
      absl::StrCat("The container uses up to ", ValueText(p.field, peak),
                   " of memory, and with a tenth to spare it needs ", AmountText(kMemory, need)));
}

void RecentOomKill(const Proposal& p, Holds& holds) {
  if (p.resource() != kMemory || !p.Falls() || !WasKilledRecently(p.container, p.run.now)) return;
  const v1::WorkloadContainer::OomKill& kill = p.container.facts->last_oom_kill();
  const std::optional<absl::Time> time = ToTime(kill.time());
  holds.Add({.rule = rule::kRecentOomKill,
             .bound = p.current(),
             .reason = absl::StrCat("The container was killed for lack of memory",
                                    kill.pod().empty() ? "" : " in Pod ", Echo(kill.pod()), " at ",
                                    time ? TimeText(*time) : "an unknown time")});
}

void WasteBelowThreshold(const Proposal& p, Holds& holds) {
  const Setting<double>& setting = p.run.settings.min_waste_usd;
  const double threshold = setting.Or(kDefaultMinWasteUsd);
  if (!p.run.automated || !p.Falls() || threshold <= 0) return;
  const bool known = p.run.request.has_monthly_waste_usd();
  const double waste = p.run.request.monthly_waste_usd();
  if (known ? waste >= threshold : !setting.value) return;
  Entry entry = p.EntryFor(
      {.rule = rule::kWasteBelowThreshold,
       .bound = p.current(),
       .origin = setting.origin(),
       .reason = absl::StrCat("Any decrease needs a waste of ", NumberText(threshold),
                              " USD a month", SourceOf(setting), ", and the workload's is ",
                              known ? NumberText(waste) : "unknown"),
       .remedy = known ? "Lower restrictions.workloadMinWasteUSDPerMonth, or set it to 0." : ""});
  entry.container = {};
  entry.resource = v1::RESOURCE_UNSPECIFIED;
  entry.threshold = NumberText(threshold);
  holds.Add(p.current(), std::move(entry));
}

constexpr std::array kHolds = {
    IncreaseDisabled, DecreaseDisabled, KeepCpuLimit,          CpuLimitRequired,
    CpuLimitRemoval,  Throttling,       DaemonSetDecreaseOnly, JvmHeap,
    MemoryInUse,      RecentOomKill,    WasteBelowThreshold};

}  // namespace

int64_t MemoryNeed(const Container& container) {
  return WithMargin(container.peak_memory.value_or(0), kPeakPercent);
}

bool WasKilledRecently(const Container& container, absl::Time now) {
  if (!container.facts->has_last_oom_kill()) return false;
  const std::optional<absl::Time> time = ToTime(container.facts->last_oom_kill().time());
  return !time || now < *time + kOomKillHold;
}

void ApplyHolds(Proposal& proposal) {
  if (proposal.value == proposal.current()) return;
  Holds holds(proposal);
  for (const auto hold : kHolds) hold(proposal, holds);
  proposal.value = holds.allowed();
}

}  // namespace kverdict::restrictions
