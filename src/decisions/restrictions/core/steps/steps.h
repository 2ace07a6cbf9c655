#pragma once

#include <string>

#include "absl/time/time.h"
#include "decisions/restrictions/core/evaluation.h"
#include "decisions/restrictions/core/proposal.h"

// The ten steps, in order. Each lists the rules that fire and narrows the containers' `values`.
namespace kverdict::restrictions {

// 1. Sets `run.automated`. Returns the status of advice, or unspecified for an automated workload.
v1::AutomationStatus DecideMode(Evaluation& run);

// 2. Marks the containers that skip steps 3 to 5.
void FreezeContainers(Evaluation& run);

// 3. Moves a value into the configured ranges, one after the other.
void ApplyClamps(Proposal& proposal);

// 4. Tests every hold on the same value. The bound nearest to the current value wins.
void ApplyHolds(Proposal& proposal);

// 5. Drops a change that is not worth a restart.
void DropInsignificantChange(Proposal& proposal);

// 6. Makes each changed request and its limit a pair that Kubernetes takes as it is.
void ReconcileRequestsAndLimits(Evaluation& run);

// 7. Keeps a container's resource where a LimitRange would refuse its new values.
void CheckContainerRanges(Evaluation& run);

// 8. Keeps a resource where the pod as a whole would be refused, not fit, or be scaled out.
void CheckPod(Evaluation& run);
void NoteQuotasWithoutRoomToSurge(Evaluation& run);

// What the change to the containers' `values` needs of each field that a quota counts.
Values QuotaClaim(Evaluation& run);

// 9. Returns the fields that have to wait to their current values.
struct Delays {
  bool any = false;
  absl::Time first_due = kUnknownTime;
};
Delays ApplyDelays(Evaluation& run);

// 10. Returns whether the workload is blocked, in which case every value is the current one again.
bool ApplyBlocks(Evaluation& run);

// With the strategy `inPlace`, what takes each running pod to the containers' `target`.
void WritePodPatches(Evaluation& run, Values Container::* target,
                     google::protobuf::Map<std::string, std::string>& patches);

// The history as it stands once the containers have their `values`.
void WriteHistory(const Evaluation& run, v1::ResizeHistory& history);

// Notes on the answer as a whole, of which the other two are parts. They change no value.
void AddNotes(Evaluation& run, bool has_patch);
void AddVpaNotes(Evaluation& run);
void AddPodNotes(Evaluation& run, bool has_patch);

}  // namespace kverdict::restrictions
