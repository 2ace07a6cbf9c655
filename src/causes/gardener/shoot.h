#pragma once

#include "absl/strings/string_view.h"
#include "causes/scene.h"

namespace kverdict::causes::gardener {

// What QuoteShoot reads, whether of a plain Shoot or of a Cluster's copy.
inline constexpr absl::string_view kShootFields = R"(
    spec{hibernation{enabled, schedules{}}},
    status{technicalID, lastOperation{type, state, description, codes, lastUpdateTime},
           lastErrors{description, codes, lastUpdateTime},
           constraints{type, status, reason, message, severity, lastTransitionTime},
           conditions{type, status, reason, message, severity, lastTransitionTime}})";

// Repeats the Shoot's errors, and its constraints and conditions that fail.
void QuoteShoot(const kube::Json& shoot, absl::Time now, Findings& findings);

}  // namespace kverdict::causes::gardener
