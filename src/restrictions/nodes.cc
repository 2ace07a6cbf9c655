// The guard of step 8 that keeps the pod schedulable.

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "restrictions/pod.h"
#include "restrictions/wording.h"

namespace kverdict::restrictions {
namespace {

using Size = PerResource<int64_t>;

// The smallest or the largest of each resource, which need not be those of one node.
template <typename Before>
Size Extreme(absl::Span<const Size> nodes, Before before) {
  Size extreme = nodes.front();
  for (const Size& node : nodes) {
    for (const Resource resource : kResources) {
      extreme[resource] = std::min(extreme[resource], node[resource], before);
    }
  }
  return extreme;
}

void NodesUnknown(Evaluation& run, PodRound& round, Resource resource) {
  const Field request = RequestOf(resource);
  Entry entry = {.rule = rule::kNodesUnknown,
                 .resource = ToProto(resource),
                 .message = absl::StrCat(
                     "Until the eligible Nodes are added, none is known to hold a ",
                     NameOf(request), " of ", ValueText(request, round.NewCharge(request)))};
  if (run.automated) {
    round.Keep(resource, std::move(entry));
    return;
  }
  entry.effect = v1::RESTRICTION_EFFECT_NOTE;
  absl::StrAppend(&entry.message, ", so the advice to raise the pod's from ",
                  ValueText(request, round.OldCharge(request)), " is unchecked.");
  run.ledger.Add(std::move(entry));
}

std::string CapacityReason(bool daemon_set, Resource resource, const Size& pod, const Size& most) {
  const std::string need =
      absl::StrCat("The pod would request ", AmountText(kCpu, pod[kCpu]), " CPU and ",
                   AmountText(kMemory, pod[kMemory]), " of memory");
  const std::string offer =
      absl::StrCat(AmountText(resource, most[resource]), " of allocatable ", NameOf(resource));
  if (daemon_set) {
    return absl::StrCat(need, " on every node, and the smallest has ", offer);
  }
  return absl::StrCat(need, ", which no eligible node holds (the largest has ", offer, ")");
}

void NodeCapacity(const Evaluation& run, PodRound& round) {
  const bool daemon_set = run.Is(v1::WORKLOAD_KIND_DAEMON_SET);
  const Size smallest = Extreme(run.nodes, std::less<>());
  const absl::Span<const Size> nodes =
      daemon_set ? absl::MakeConstSpan(&smallest, 1) : absl::MakeConstSpan(run.nodes);
  const Size pod = {round.NewCharge(kCpuRequest), round.NewCharge(kMemoryRequest)};
  const auto holds = [&pod](const Size& node) {
    return pod[kCpu] <= node[kCpu] && pod[kMemory] <= node[kMemory];
  };
  if (std::any_of(nodes.begin(), nodes.end(), holds)) return;

  const Size largest = Extreme(nodes, std::greater<>());
  const bool only_together = holds(largest);
  for (const Resource resource : kResources) {
    const bool at_fault = only_together || pod[resource] > largest[resource];
    if (!at_fault || !round.Rose(RequestOf(resource))) continue;
    round.Keep(resource, {.rule = rule::kNodeCapacity,
                          .threshold = AmountText(resource, largest[resource]),
                          .message = CapacityReason(daemon_set, resource, pod, largest)});
  }
}

}  // namespace

void CheckNodes(Evaluation& run, PodRound& round) {
  if (!round.Rose(kCpuRequest) && !round.Rose(kMemoryRequest)) return;
  if (!run.nodes.empty()) {
    NodeCapacity(run, round);
    return;
  }
  for (const Resource resource : kResources) {
    if (round.Rose(RequestOf(resource))) NodesUnknown(run, round, resource);
  }
}

}  // namespace kverdict::restrictions
