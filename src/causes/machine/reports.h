#pragma once

#include "causes/scene.h"

namespace kverdict::causes {

// What is read of infrastructure machines, bootstrap configs and external remediation requests.
inline constexpr absl::string_view kProviderObjectFields = R"(
    spec{strategy{retryLimit}},
    status{phase, retryCount, failureReason, failureMessage,
           conditions{type, status, reason, message, severity, lastTransitionTime}})";

// Such an object. Null also if the reference names a kind of which those fields are not kept.
const kube::Object* FindProviderObject(const Scene& scene, const kube::Kind& kind,
                                       const Machine& machine, absl::string_view name);

// Repeats those of a Machine's conditions that explain why it does not come up or does not go.
void QuoteControllers(const Scene& scene, const Machine& machine);

}  // namespace kverdict::causes
