// The running pods: a patch for each one's `resize` subresource, and the notes on them.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "decisions/restrictions/core/pods/pod_resize.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

// The pods that one note is about. It names the first few, each with what it has to say of it.
class PodList {
 public:
  void Add(const RunningPod& pod, absl::string_view detail) {
    if (++count_ <= kMaxNamed) named_.push_back(absl::StrCat(Echo(pod.name), " (", detail, ")"));
  }

  // The message is `before`, the count of pods, `after`, and the list.
  void Note(Evaluation& run, const Rule& rule, absl::string_view before,
            absl::string_view after) const {
    if (count_ == 0) return;
    run.ledger.Add(
        {.rule = rule,
         .effect = v1::RESTRICTION_EFFECT_NOTE,
         .message = absl::StrCat(
             before, Counted(count_, "pod"), after, ": ", absl::StrJoin(named_, ", "),
             count_ > kMaxNamed ? absl::StrCat(" and ", count_ - kMaxNamed, " more") : "", ".")});
  }

 private:
  static constexpr int kMaxNamed = 3;

  int count_ = 0;
  std::vector<std::string> named_;
};

std::string PendingText(const PendingResize& pending) {
  return absl::StrCat(pending.reason.empty() ? "no reason given" : Echo(pending.reason),
                      pending.message.empty() ? "" : absl::StrCat(": ", Quoted(pending.message)));
}

// The first value in force that is not the template's. Empty if there is none.
std::string FirstDifference(const Evaluation& run, const RunningPod& pod) {
  for (const RunningContainer& running : pod.containers) {
    const Container* judged = run.FindContainer(running.name);
    if (!running.in_force || judged == nullptr || judged->injected()) continue;
    const Values& in_force = *running.in_force;
    for (const Field field : kFields) {
      const Amount own = in_force[field];
      if (!own || own == judged->current[field].value_or(0)) continue;
      return absl::StrCat("the ", NameOf(field), " of ", NameOf(*judged), " is ",
                          ValueText(field, own), ", and the template's is ",
                          ValueText(field, judged->current[field]));
    }
  }
  return "";
}

}  // namespace

void WritePodPatches(Evaluation& run, Values Container::* target,
                     google::protobuf::Map<std::string, std::string>& patches) {
  if (!run.settings.in_place.Or(false)) return;
  PodList refused;
  PodList restarted;
  for (const RunningPod& pod : run.pods) {
    if (Interrupted(pod.containers.size())) return;
    const PodResize resize(run, pod, target);
    if (!resize.needed()) continue;
    if (const std::string reason = resize.Refusal(); !reason.empty()) {
      refused.Add(pod, reason);
      continue;
    }
    std::string patch = resize.Patch();
    if (InterruptedAfterWriting(pod.name.size() + patch.size())) return;
    patches[std::string(pod.name)] = std::move(patch);
    if (const RunningContainer* container = resize.Restarted()) {
      restarted.Add(pod, absl::StrCat("container ", Quoted(container->name)));
    }
  }
  refused.Note(run, rule::kInPlaceRefused, "", " cannot be resized in place");
  restarted.Note(run, rule::kInPlaceRestarts, "The resize of ",
                 " restarts a container whose resizePolicy is RestartContainer");
}

void AddPodNotes(Evaluation& run, bool has_patch) {
  PodList pending;
  PodList differing;
  for (const RunningPod& pod : run.pods) {
    if (Interrupted(pod.containers.size())) return;
    if (pod.pending_resize) pending.Add(pod, PendingText(*pod.pending_resize));
    if (!has_patch) continue;
    if (const std::string text = FirstDifference(run, pod); !text.empty()) differing.Add(pod, text);
  }
  pending.Note(run, rule::kResizePending, "The kubelet has not granted the resize of ", "");
  differing.Note(run, rule::kPodsDiffer, "A replacement does not inherit the values in force in ",
                 "");
}

}  // namespace kverdict::restrictions
