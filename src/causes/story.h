// A subject's findings in the order in which a person wants to hear them.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "kverdict/v1/service.pb.h"
#include "objects/object.h"
#include "values/finding.h"

namespace kverdict::causes {

// It points into the answer.
struct Story {
  // What follows the subject's name: "has waited 3h for its Node".
  std::string state;
  // The cause, then what goes with it. Empty if the subject has no warning of its own.
  std::vector<const v1::Finding*> findings = {};
  // Those of them whose remedy is a next step.
  std::vector<const v1::Finding*> steps = {};
  // The Machine that it waits for, the one that that one waits for, and so on.
  std::vector<const v1::Finding*> held_by = {};
  // What says less than the findings above: "it is stuck, go and look".
  std::vector<const v1::Finding*> superseded = {};
};

Story StoryOf(const v1::DeriveMachinePhaseResponse& answer);

// For a health check or a Shoot, only what the causes have added to its answer.
Story StoryOf(const v1::DecisionResult& result);

// Adds `cause.held-by`, which tells the story of `holder` in one sentence. Nothing if it runs fine.
void AddHeldBy(Findings& findings, const kube::Object& holder,
               const v1::DeriveMachinePhaseResponse& answer);

// Equal for the findings of subjects that have one cause. They may differ in ages, in times, in
// request IDs, and in the names of the subject and of its own Node and provider objects.
std::string CauseKey(const v1::Finding& finding, absl::string_view subject_name);

// The same for a story's state.
std::string StateKey(absl::string_view state);

}  // namespace kverdict::causes
