#pragma once

#include <string>
#include <vector>

#include "decisions/restrictions/core/evaluation.h"
#include "decisions/restrictions/core/pods/running_pod.h"

namespace kverdict::restrictions {

// What the API server of Kubernetes 1.34 makes of one Pod's resize to the containers' `target`.
class PodResize {
 public:
  PodResize(const Evaluation& run, const RunningPod& pod, Values Container::* target);

  // Whether the Pod's spec differs from the target in a resource that the answer changes. The other
  // questions have a meaning only if it does.
  bool needed() const { return needed_; }

  // Why the Pod may not be resized, as a clause. Empty if it may.
  std::string Refusal() const;

  // A container that the resize restarts, or null.
  const RunningContainer* Restarted() const;

  // The JSON text of the strategic merge patch for the `resize` subresource.
  std::string Patch() const;

 private:
  struct Item {
    const RunningContainer* running = nullptr;
    const Container* judged = nullptr;  // Null if the workload has no container of that name.
    Values before;
    Values after;  // With the LimitRanges' defaults, which admission fills in again.
    Values written;
    bool removes = false;  // Whether the target lacks a field that the Pod has.

    bool Changes(Resource resource) const;
  };

  Item ItemFor(const RunningContainer& running, Values Container::* target) const;

  std::string RefusalByPod() const;
  std::string RefusalByContainers() const;
  std::string RefusalByQosClass() const;
  std::string RefusalByLimitRanges() const;
  std::string RefusalByOtherResources() const;
  std::string RefusalByMemorySafety() const;

  const Evaluation& run_;
  const RunningPod& pod_;
  std::vector<Item> items_;
  bool needed_ = false;
};

}  // namespace kverdict::restrictions
