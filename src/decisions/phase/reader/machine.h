#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/phase.pb.h"
#include "objects/field.h"

namespace kverdict::kube::phase {

using Request = v1::DeriveMachinePhaseRequest;

// What ReadCommonFacts reads.
inline constexpr absl::string_view kCommonMachineFields = R"(
    metadata{ownerReferences{kind}},
    spec{providerID},
    status{phase,lastUpdated,nodeRef{name}})";

// Fills in the facts that have the same path in both dialects. The request's dialect must be set.
void ReadCommonFacts(const Field& machine, Request& request);

bool IsConditionTrue(const Field& conditions, absl::string_view type);

}  // namespace kverdict::kube::phase
