#pragma once

#include <array>

#include "values/rule.h"

// MachinePools, MachineSets, MachineDeployments and control planes.
namespace kverdict::rules::replicas {

inline constexpr Rule kShort = {
    .id = "replicas.short",
    .severity = kWarning,
    .summary =
        "Fewer replicas exist or are ready than the object asks for. A note while that is young, "
        "or its Machines account for it.",
    .remedy = "Read its conditions and Events, and check that its controller runs.",
};

inline constexpr Rule kComplete = {
    .id = "replicas.complete",
    .severity = kNote,
    .summary = "The MachinePool has all its replicas ready.",
    .remedy = "Nothing to do.",
    .quiet = true,
};

inline constexpr Rule kUnobserved = {
    .id = "replicas.unobserved",
    .severity = kNote,
    .summary = "The MachinePool has no status, or counts that cannot be read.",
    .remedy = "Export the whole object from its cluster, with its status.",
};

inline constexpr Rule kReported = {
    .id = "replicas.reported",
    .severity = kWarning,
    .summary = "The status of an object that is short of replicas says why.",
    .remedy = "Clear what it names; the controller keeps trying.",
};

inline constexpr std::array kAll = {&kShort, &kComplete, &kUnobserved, &kReported};

}  // namespace kverdict::rules::replicas
