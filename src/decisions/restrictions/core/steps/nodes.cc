// The guard of step 8 that keeps the pod schedulable.

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/pod.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

using Size = NodeSet::Size;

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
  entry.severity = v1::SEVERITY_NOTE;
  absl::StrAppend(&entry.message, ", so the advice to raise the pod's from ",
                  ValueText(request, round.OldCharge(request)), " is unchecked.");
  run.ledger.Add(std::move(entry));
}

std::string CapacityReason(bool daemon_set, Resource resource, const Size& pod, const Size& most) {
  const std::string need =
      absl::StrCat("The pod would request ", AmountText(kCpu, pod[kCpu]), " CPU and ",
                   ValueText(kMemoryRequest, pod[kMemory]), " of memory");
  const std::string offer = absl::StrCat(ValueText(RequestOf(resource), most[resource]),
                                         " of allocatable ", NameOf(resource));
  if (daemon_set) {
    return absl::StrCat(need, " on every node, and the smallest has ", offer);
  }
  return absl::StrCat(need, ", which no eligible node holds (the largest has ", offer, ")");
}

void NodeCapacity(const Evaluation& run, PodRound& round) {
  const bool daemon_set = run.Is(v1::WORKLOAD_KIND_DAEMON_SET);
  const Size pod = {round.NewCharge(kCpuRequest), round.NewCharge(kMemoryRequest)};
  const Size largest = daemon_set ? run.nodes->smallest() : run.nodes->largest();
  const bool only_together = pod[kCpu] <= largest[kCpu] && pod[kMemory] <= largest[kMemory];
  if (daemon_set ? only_together : run.nodes->AnyHolds(pod)) return;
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
  if (!run.nodes->empty()) {
    NodeCapacity(run, round);
    return;
  }
  for (const Resource resource : kResources) {
    if (round.Rose(RequestOf(resource))) NodesUnknown(run, round, resource);
  }
}

}  // namespace kverdict::restrictions
