// ResourceQuotas: the guard of step 8, and the note on a rollout that cannot surge.

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "restrictions/pod.h"
#include "restrictions/steps.h"
#include "restrictions/wording.h"

namespace kverdict::restrictions {
namespace {

constexpr PerField<absl::string_view> kQuotaKeys = {"requests.cpu", "limits.cpu", "requests.memory",
                                                    "limits.memory"};

absl::string_view QuotaName(const Quota& quota) {
  return OriginOr(quota.origin, "A ResourceQuota");
}

int32_t Surge(const Evaluation& run) {
  return std::min(run.request.surge(), run.request.replicas());
}

// How much more of the quota the workload takes at the peak of its rollout. A new run of a Job, or
// the first pod of a workload that has none, replaces nothing.
absl::int128 Need(const Evaluation& run, const PodRound& round, Field field) {
  const absl::int128 old_pod = round.OldCharge(field);
  const absl::int128 new_pod = round.NewCharge(field);
  const int32_t replicas = run.request.replicas();
  if (run.RunsJobs() || replicas == 0) return std::max(1, replicas) * new_pod;
  return replicas * (new_pod - old_pod) + Surge(run) * old_pod;
}

std::string NeedText(Field field, absl::int128 need) {
  constexpr int64_t kPrintable = std::numeric_limits<int64_t>::max();
  if (need > kPrintable) return absl::StrCat("over ", ValueText(field, kPrintable));
  return ValueText(field, static_cast<int64_t>(need));
}

// As in "ResourceQuota/budget has 300m left of its requests.cpu of 2".
std::string HeadroomText(const Quota& quota, int64_t headroom) {
  return absl::StrCat(QuotaName(quota), " has ",
                      ValueText(quota.field, std::max<int64_t>(headroom, 0)), " left of its ",
                      kQuotaKeys[quota.field], " of ", ValueText(quota.field, quota.hard));
}

// The quota would refuse every new pod, so any change would only stall the workload.
void KeepAllChanges(PodRound& round, const Quota& quota, const Container& lacking) {
  for (const Resource resource : kResources) {
    if (!round.Changed(resource)) continue;
    round.Keep(resource,
               {.rule = rule::kResourceQuota,
                .origin = quota.origin,
                .message = absl::StrCat(QuotaName(quota), " refuses new pods because ",
                                        NameOf(lacking), " sets no ", kQuotaKeys[quota.field]),
                .remedy = "Set that value in every container, or give it a LimitRange default."});
  }
}

void CheckGrowth(const Evaluation& run, PodRound& round, const Quota& quota) {
  const absl::int128 need = Need(run, round, quota.field);
  const auto refuse = [&](absl::string_view reason, absl::string_view remedy) {
    round.Keep(ResourceOf(quota.field),
               {.rule = rule::kResourceQuota,
                .threshold = ValueText(quota.field, quota.hard),
                .origin = quota.origin,
                .message = absl::StrCat(reason, ", and the change needs ",
                                        NeedText(quota.field, need), " more"),
                .remedy = remedy});
  };
  if (!quota.used) {
    refuse(absl::StrCat(QuotaName(quota), " does not say how much is left of its ",
                        kQuotaKeys[quota.field], " of ", ValueText(quota.field, quota.hard)),
           "Give the quota with its status.used (kubectl get resourcequotas -o yaml).");
    return;
  }
  const int64_t headroom = quota.hard - *quota.used;
  const Setting<bool>& decrease_only = run.settings.decrease_only_under_quota;
  if (run.automated && decrease_only.Or(false)) {
    refuse(absl::StrCat("Only decreases are allowed under a quota", SourceOf(decrease_only), ". ",
                        HeadroomText(quota, headroom)),
           "Set resourceQuotaAwareAutomation to full, to allow the increases that fit the quota.");
  } else if (need > headroom) {
    refuse(HeadroomText(quota, headroom), {});
  }
}

}  // namespace

void CheckQuotas(Evaluation& run, PodRound& round) {
  for (const Quota& quota : run.quotas) {
    if (const Container* lacking = round.Lacking(quota.field)) {
      KeepAllChanges(round, quota, *lacking);
    } else if (round.Rose(quota.field)) {
      CheckGrowth(run, round, quota);
    }
  }
}

void NoteQuotasWithoutRoomToSurge(Evaluation& run) {
  if (run.quotas.empty() || Surge(run) == 0) return;
  const PodRound pod(run);
  if (!pod.Changed()) return;
  for (const Quota& quota : run.quotas) {
    if (!quota.used) continue;
    const int64_t headroom = quota.hard - *quota.used;
    const int64_t new_pod = pod.NewCharge(quota.field);
    if (new_pod <= headroom) continue;
    run.ledger.Add({.rule = rule::kQuotaNoRoomToSurge,
                    .effect = v1::RESTRICTION_EFFECT_NOTE,
                    .resource = ToProto(ResourceOf(quota.field)),
                    .threshold = ValueText(quota.field, quota.hard),
                    .origin = quota.origin,
                    .message = absl::StrCat(HeadroomText(quota, headroom), ", and a new pod needs ",
                                            ValueText(quota.field, new_pod),
                                            ", so the rollout may stall until a pod is removed or "
                                            "the quota is raised.")});
  }
}

}  // namespace kverdict::restrictions
