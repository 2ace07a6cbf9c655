// ResourceQuotas: the guard of step 8, and the note on a rollout that cannot surge.

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/pod.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

constexpr PerField<absl::string_view> kQuotaKeys = {"requests.cpu", "limits.cpu", "requests.memory",
                                                    "limits.memory"};

constexpr int kMaxClaimantsNamed = 3;
constexpr absl::string_view kLost = "; some pods that a rollout removes would not come back";
constexpr absl::string_view kStalled =
    "; the rollout needs an extra pod before it removes one, and would never start";

int64_t Headroom(const Quota& quota) { return quota.hard - quota.used.value_or(0) - quota.claimed; }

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

// As in ", after 2Gi that Deployment/a and Deployment/b claim".
std::string ClaimsText(const Quota& quota) {
  if (quota.claimed == 0) return "";
  const auto& claimants = quota.facts->claimants();
  std::string text = absl::StrCat(" after ", ValueText(quota.field, quota.claimed), " claimed by ",
                                  claimants.empty() ? "other workloads" : "");
  for (int i = 0; i < std::min(claimants.size(), kMaxClaimantsNamed); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : ", ", Echo(claimants[i]));
  }
  return absl::StrCat(text, claimants.size() > kMaxClaimantsNamed ? " and others" : "");
}

// As in "ResourceQuota/budget has 300m left of its requests.cpu of 2".
std::string HeadroomText(const Quota& quota, int64_t headroom) {
  return absl::StrCat(QuotaName(quota), " has ",
                      ValueText(quota.field, std::max<int64_t>(headroom, 0)), " left of its ",
                      kQuotaKeys[quota.field], " of ", ValueText(quota.field, quota.hard),
                      ClaimsText(quota));
}

// As in "ResourceQuota/budget has 2 in use of its pods of 2".
std::string UseText(const OtherQuota& quota) {
  return absl::StrCat(OriginOr(quota.facts->origin(), "A ResourceQuota"), " has ",
                      Echo(quota.facts->used()), " in use of its ", Echo(quota.facts->key()),
                      " of ", Echo(quota.facts->hard()));
}

// How many pods the rollout removes before it needs a new one. Without a surge it must remove one.
int32_t RemovedFirst(const Evaluation& run) {
  const int32_t stated = run.request.has_max_unavailable() ? run.request.max_unavailable() : 1;
  return std::min(std::max(stated, Surge(run) == 0 ? 1 : 0), run.request.replicas());
}

// Whether the quota would refuse the replacement of a pod that the rollout has removed. For pods
// that do not grow, it is tightest at the first replacement or at the last.
bool LosesPods(const Evaluation& run, int64_t headroom, absl::int128 old_pod,
               absl::int128 new_pod) {
  if (run.RunsJobs() || RemovedFirst(run) == 0 || new_pod == 0) return false;
  return new_pod - RemovedFirst(run) * old_pod > headroom ||
         run.request.replicas() * (new_pod - old_pod) > headroom;
}

void CheckOverdraft(const Evaluation& run, PodRound& round, const Quota& quota) {
  if (!quota.used) return;
  const Field field = quota.field;
  if (!LosesPods(run, Headroom(quota), round.OldCharge(field), round.NewCharge(field))) return;
  round.KeepAll({.rule = rule::kResourceQuota,
                 .threshold = AmountText(ResourceOf(field), quota.hard),
                 .origin = quota.origin,
                 .message = absl::StrCat(QuotaName(quota), " has ", ValueText(field, quota.used),
                                         " in use of its ", kQuotaKeys[field], " of ",
                                         ValueText(field, quota.hard), ClaimsText(quota), kLost)});
}

bool HasRoomForAPod(const OtherQuota& quota) { return quota.per_pod <= quota.hard - quota.used; }

void CheckOtherQuota(const Evaluation& run, PodRound& round, const OtherQuota& quota) {
  const bool loses = LosesPods(run, quota.hard - quota.used, quota.per_pod, quota.per_pod);
  const bool stalls = Surge(run) > 0 && RemovedFirst(run) == 0 && !HasRoomForAPod(quota);
  if (!loses && !stalls) return;
  round.KeepAll({.rule = rule::kResourceQuota,
                 .threshold = AmountText(kMemory, quota.hard),
                 .origin = quota.facts->origin(),
                 .message = absl::StrCat(UseText(quota), loses ? kLost : kStalled),
                 .remedy = loses ? absl::string_view() : rule::kQuotaNoRoomToSurge.remedy});
}

void CheckGrowth(const Evaluation& run, PodRound& round, const Quota& quota) {
  const absl::int128 need = Need(run, round, quota.field);
  const auto refuse = [&](absl::string_view reason, absl::string_view remedy) {
    round.Keep(ResourceOf(quota.field),
               {.rule = rule::kResourceQuota,
                .threshold = AmountText(ResourceOf(quota.field), quota.hard),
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
  const int64_t headroom = Headroom(quota);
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
      round.KeepAll(
          {.rule = rule::kResourceQuota,
           .origin = quota.origin,
           .message = absl::StrCat(QuotaName(quota), " refuses new pods because ", NameOf(*lacking),
                                   " sets no ", kQuotaKeys[quota.field]),
           .remedy = "Set that value in every container, or give it a LimitRange default."});
    } else if (round.Rose(quota.field)) {
      CheckGrowth(run, round, quota);
    } else {
      CheckOverdraft(run, round, quota);
    }
  }
  for (const OtherQuota& quota : run.other_quotas) CheckOtherQuota(run, round, quota);
}

Values QuotaClaim(Evaluation& run) {
  Values claim;
  if (run.quotas.empty()) return claim;
  const PodRound pod(run);
  for (const Quota& quota : run.quotas) {
    // Step 8 found room for the need, so it is a quantity.
    if (pod.Rose(quota.field))
      claim[quota.field] = static_cast<int64_t>(Need(run, pod, quota.field));
  }
  return claim;
}

void NoteQuotasWithoutRoomToSurge(Evaluation& run) {
  if ((run.quotas.empty() && run.other_quotas.empty()) || Surge(run) == 0) return;
  const PodRound pod(run);
  if (!pod.Changed()) return;
  for (const Quota& quota : run.quotas) {
    if (!quota.used) continue;
    const int64_t headroom = Headroom(quota);
    const int64_t new_pod = pod.NewCharge(quota.field);
    if (new_pod <= headroom) continue;
    run.ledger.Add({.rule = rule::kQuotaNoRoomToSurge,
                    .effect = v1::RESTRICTION_EFFECT_NOTE,
                    .resource = ToProto(ResourceOf(quota.field)),
                    .threshold = AmountText(ResourceOf(quota.field), quota.hard),
                    .origin = quota.origin,
                    .message = absl::StrCat(HeadroomText(quota, headroom), ", and a new pod needs ",
                                            ValueText(quota.field, new_pod),
                                            ", so the rollout may stall until a pod is removed or "
                                            "the quota is raised.")});
  }
  for (const OtherQuota& quota : run.other_quotas) {
    if (HasRoomForAPod(quota)) continue;
    run.ledger.Add(
        {.rule = rule::kQuotaNoRoomToSurge,
         .effect = v1::RESTRICTION_EFFECT_NOTE,
         .threshold = AmountText(kMemory, quota.hard),
         .origin = quota.facts->origin(),
         .message = absl::StrCat(UseText(quota),
                                 ", so the rollout has to remove a pod before each new one."),
         .remedy = "Raise the quota's spec.hard to keep every pod available."});
  }
}

}  // namespace kverdict::restrictions
