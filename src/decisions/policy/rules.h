#pragma once

#include <array>

#include "values/rule.h"

namespace kverdict::rules::policy {

// A check's own settings.

inline constexpr Rule kInvalid = {
    .id = "policy.invalid",
    .severity = kError,
    .summary = "The API server or the controller would refuse the check, so its review ends.",
    .remedy = "Fix the field that the message names.",
};

inline constexpr Rule kBadStatus = {
    .id = "policy.bad-status",
    .severity = kError,
    .summary = "A condition's status is a boolean, in the wrong case or no status at all.",
    .remedy = "Write \"True\", \"False\" or \"Unknown\", in quotes.",
};

inline constexpr Rule kHealthyIsUnhealthy = {
    .id = "policy.healthy-is-unhealthy",
    .severity = kError,
    .summary = "The check lists as unhealthy what a healthy machine reports.",
    .remedy = "Invert the status.",
};

inline constexpr Rule kNeverRemediates = {
    .id = "policy.never-remediates",
    .severity = kError,
    .summary = "The limit is zero or less, so nothing can ever be remediated.",
    .remedy = "Allow 1 or more.",
};

inline constexpr Rule kRangeSkipsOne = {
    .id = "policy.range-skips-one",
    .severity = kWarning,
    .summary = "The range starts above 1, so a machine that fails alone is not remediated.",
    .remedy = "Start the range at 0.",
};

inline constexpr Rule kUnreachableIgnored = {
    .id = "policy.unreachable-ignored",
    .severity = kWarning,
    .summary = "The check lists Ready=False but not Ready=Unknown, which a dead Node shows.",
    .remedy = "Add the same condition with the status \"Unknown\".",
};

inline constexpr Rule kShortTimeout = {
    .id = "policy.short-timeout",
    .severity = kWarning,
    .summary = "A Node may be not ready for less than 2 minutes, so a reboot can replace it.",
    .remedy = "Give a timeout that outlasts a reboot, such as 5 minutes.",
};

inline constexpr Rule kShortStartup = {
    .id = "policy.short-startup",
    .severity = kWarning,
    .summary = "The startup timeout is under 5 minutes, so replacements may loop.",
    .remedy = "Give 10 minutes or more.",
};

// A check with its pools.

inline constexpr Rule kSelectsNothing = {
    .id = "policy.selects-nothing",
    .severity = kError,
    .summary = "The selector matches none of the pools. Without the Cluster it is a warning.",
    .remedy = "Fix the selector, or the labels in the pool's machine template.",
};

inline constexpr Rule kRoundsToZero = {
    .id = "policy.rounds-to-zero",
    .severity = kError,
    .summary = "The percentage rounds down to no machine, even with the pools at their largest.",
    .remedy = "Set the limit to 1, or to a percentage that covers one machine.",
};

inline constexpr Rule kZeroWhenSmall = {
    .id = "policy.zero-when-small",
    .severity = kWarning,
    .summary = "The percentage rounds down to no machine while the pools are small.",
    .remedy = "Give the limit as a number.",
};

inline constexpr Rule kSurgeClosesGate = {
    .id = "policy.surge-closes-gate",
    .severity = kWarning,
    .summary = "A rollout starts more machines than the limit allows, which stops remediation.",
    .remedy = "Lower maxSurge, or raise the limit.",
};

inline constexpr Rule kOverlap = {
    .id = "policy.overlap",
    .severity = kWarning,
    .summary = "Another check watches one of the same pools, with a gate of its own.",
    .remedy = "Narrow one of the selectors.",
};

inline constexpr Rule kOverrideDropsChecks = {
    .id = "policy.override-drops-checks",
    .severity = kWarning,
    .summary = "A Cluster's check replaces that of its class, and lacks the class's conditions.",
    .remedy = "Repeat the class's conditions in the Cluster.",
};

inline constexpr Rule kSingleControlPlane = {
    .id = "policy.single-control-plane",
    .severity = kNote,
    .summary = "A kubeadm control plane of one machine is never replaced once it is initialized.",
    .remedy = "Run 3 control plane machines.",
};

inline constexpr Rule kNoBreaker = {
    .id = "policy.no-breaker",
    .severity = kNote,
    .summary = "The limit allows all machines at once, so a network partition replaces them all.",
    .remedy = "Set a limit below the number of machines.",
};

inline constexpr Rule kUncoveredPool = {
    .id = "policy.uncovered-pool",
    .severity = kNote,
    .summary = "The pool's cluster has health checks, but none watches this pool.",
    .remedy = "Add a health check for it.",
};

inline constexpr Rule kNotJudged = {
    .id = "policy.not-judged",
    .severity = kNote,
    .summary = "The manifests do not show enough to judge all of the check.",
    .remedy = "Give the whole cluster, rendered: with its pools, its class and no placeholder.",
};

inline constexpr std::array kAll = {&kInvalid,         &kBadStatus,           &kHealthyIsUnhealthy,
                                    &kNeverRemediates, &kRangeSkipsOne,       &kUnreachableIgnored,
                                    &kShortTimeout,    &kShortStartup,        &kSelectsNothing,
                                    &kRoundsToZero,    &kZeroWhenSmall,       &kSurgeClosesGate,
                                    &kOverlap,         &kOverrideDropsChecks, &kSingleControlPlane,
                                    &kNoBreaker,       &kUncoveredPool,       &kNotJudged};

}  // namespace kverdict::rules::policy
