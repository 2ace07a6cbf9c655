// What a person should know before acting on the answer.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/pod.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

absl::string_view QosClassOf(const Evaluation& run, Values Container::* values) {
  QosClass qos;
  for (const Container& container : run.containers) {
    if (container.in_pod()) qos.Add(container.*values);
  }
  return qos.name();
}

void NoteQosClass(Evaluation& run) {
  const bool changes_now = std::ranges::any_of(
      run.containers, [](const Container& each) { return each.values != each.current; });
  const absl::string_view before = QosClassOf(run, &Container::current);
  const absl::string_view after =
      QosClassOf(run, changes_now ? &Container::values : &Container::permitted);
  if (before == after) return;
  run.ledger.Add(
      {.rule = rule::kQosClassChanges,
       .effect = v1::RESTRICTION_EFFECT_NOTE,
       .message = absl::StrCat("The patch changes the pods' QoS class from ", before, " to ", after,
                               ", which bears on how soon a full node kills them.")});
}

void NotePodsLeftBehind(Evaluation& run) {
  if (run.request.paused()) {
    run.ledger.Add({.rule = rule::kRolloutPaused,
                    .effect = v1::RESTRICTION_EFFECT_NOTE,
                    .message = "The workload is paused, so the patch reaches no pod until it is "
                               "resumed, and then rolls out with every other pending change."});
  }
  if (const int32_t partition = run.request.partition(); partition > 0) {
    run.ledger.Add(
        {.rule = rule::kPartition,
         .effect = v1::RESTRICTION_EFFECT_NOTE,
         .threshold = absl::StrCat(partition),
         .message = absl::StrCat("The partition is ", partition,
                                 ", so the pods with a lower ordinal keep their values.")});
  }
}

}  // namespace

void AddNotes(Evaluation& run, bool has_patch) {
  if (has_patch) {
    NoteQosClass(run);
    NotePodsLeftBehind(run);
  }
  AddVpaNotes(run);
  AddPodNotes(run, has_patch);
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
