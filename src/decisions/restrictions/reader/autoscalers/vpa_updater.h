#pragma once

#include "absl/status/statusor.h"
#include "decisions/restrictions/core/facts/vpa_facts.h"
#include "decisions/restrictions/reader/subjects.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

using ::kverdict::restrictions::VpaFacts;

// Whether one of the VerticalPodAutoscaler's conditions earns a note.
bool ReportsFault(const Object& vpa);

// What `vpa`, which names the subject, does by itself.
absl::StatusOr<VpaFacts> ReadVpaFacts(const Object& vpa, const Subject& subject, bool gives_values);

}  // namespace kverdict::kube::restrictions
