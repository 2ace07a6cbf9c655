// What a person should know before acting on the answer.

#include "absl/strings/str_cat.h"
#include "restrictions/steps.h"
#include "restrictions/wording.h"

namespace kverdict::restrictions {

void AddNotes(Evaluation& run, bool has_patch) {
  if (run.request.vpa_applies_changes()) {
    const std::string& origin = run.VpaOrigin();
    run.ledger.Add({.rule = rule::kVpaAppliesChanges,
                    .effect = v1::RESTRICTION_EFFECT_NOTE,
                    .origin = origin,
                    .message = absl::StrCat(OriginOr(origin, "The VerticalPodAutoscaler"),
                                            " resizes the pods itself, so they may run with values "
                                            "that neither the template nor these rules allow.")});
  }
  // A Job's pods end by themselves, and OnDelete waits for someone to delete them.
  const bool restarts_pods = has_patch && !run.RunsJobs() && !run.request.on_delete();
  const Setting<bool>& in_place = run.settings.in_place;
  if (restarts_pods && in_place.Or(false)) {
    run.ledger.Add({.rule = rule::kInPlaceRestart,
                    .effect = v1::RESTRICTION_EFFECT_NOTE,
                    .origin = in_place.origin(),
                    .message = absl::StrCat("automationStrategy is inPlace", SourceOf(in_place),
                                            ", but the patch changes the template, which restarts "
                                            "the pods.")});
  }
}

}  // namespace kverdict::restrictions
