#include "causes/owner/machine_set.h"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "causes/owner/every_owner.h"
#include "causes/owner/preflight.h"
#include "causes/owner/rules.h"
#include "causes/scene.h"
#include "values/text.h"

namespace kverdict::causes::owner {
namespace {

std::string RevisionText(absl::string_view revision) {
  return revision.empty() ? "no revision" : absl::StrCat("revision ", OneLine(Echo(revision)));
}

Verdict OldRevision(const Case& in, const MachineSet& set, const Deployment& deployment) {
  return {.rule = &rules::owner::kOldRevision,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(
              KindAndName(*in.owner.ref), " has ", RevisionText(set.revision.value), " and ",
              KindAndName(*deployment.ref), " has ", RevisionText(deployment.revision.value),
              ", so only the rollout removes this Machine"),
          .related = {deployment.ref},
          .commands = {Describe(deployment.ref)}};
}

Verdict NoPlaces(const Case& in, const Deployment& deployment, const IntOrPercent& setting) {
  const InFlightLimit& limit = deployment.limit.value;
  Verdict verdict{
      .rule = &rules::owner::kMaxInFlight,
      .outcome = Outcome::kStuck,
      .cause = absl::StrCat(
          KindAndName(*in.owner.ref), " allows no replacement, as maxInFlight of ",
          KindAndName(*deployment.ref), " is ", setting.value,
          setting.percent ? absl::StrCat("% of ", Counted(limit.replicas, "replica")) : ""),
      .related = {deployment.ref}};
  if (!in.cluster.topology.value.version.empty()) {
    verdict.remedy =
        "Raise maxInFlight in the Cluster's topology or its ClusterClass, which would undo a "
        "change to a MachineDeployment that they manage.";
    verdict.commands = {MakeCommand(KubectlOn("edit", *in.cluster.ref))};
    return verdict;
  }
  verdict.remedy = "Unless remediation was turned off on purpose, raise maxInFlight.";
  verdict.commands = {MakeCommand(
      absl::StrCat(KubectlOn("patch", *deployment.ref), " --type merge -p ",
                   limit.v1beta1 ? R"('{"spec":{"strategy":{"remediation":{"maxInFlight":1}}}}')"
                                 : R"('{"spec":{"remediation":{"maxInFlight":1}}}')"))};
  return verdict;
}

// `ahead` are the Machines before this one, of which there are at least `places`.
Verdict PlacesTaken(const Case& in, const Deployment& deployment, const Queue& queue, size_t places,
                    absl::Span<const Ref> ahead) {
  const absl::Span<const Ref> holders = ahead.subspan(0, std::max(places, queue.in_flight));
  const absl::Span<const Ref> waiting = ahead.subspan(holders.size());
  Verdict verdict{.rule = &rules::owner::kMaxInFlight,
                  .outcome = Outcome::kWait,
                  .cause = absl::StrCat(KindAndName(*in.owner.ref), " allows ",
                                        Counted(static_cast<int64_t>(places), "replacement"),
                                        " at a time (maxInFlight), and ", Names(holders),
                                        holders.size() == 1 ? " has " : " have ",
                                        places == 1 ? "that place" : "those places"),
                  .related = Some(holders),
                  .commands = {Describe(holders.front())}};
  if (!waiting.empty()) absl::StrAppend(&verdict.cause, ", with ", Names(waiting), " next in line");
  if (queue.first_in_flight != nullptr) {
    absl::StrAppend(&verdict.cause, ". ", StillDeleting(*queue.first_in_flight, in.now));
  }
  verdict.related.push_back(deployment.ref);
  return verdict;
}

std::optional<Verdict> HeldByDeployment(const Case& in, const MachineSet& set, const Queue& queue,
                                        const Deployment& deployment) {
  if (deployment.revision.gap) return Unobserved(in.owner, deployment.revision.gap);
  if (set.revision.gap) return Unobserved(in.owner, set.revision.gap);
  if (set.revision.value != deployment.revision.value) return OldRevision(in, set, deployment);

  if (deployment.limit.gap) return Unobserved(in.owner, deployment.limit.gap);
  const InFlightLimit& limit = deployment.limit.value;
  if (!limit.max_in_flight) return std::nullopt;
  const int64_t allowed = limit.max_in_flight->RoundedUp(limit.replicas);
  if (allowed <= 0) return NoPlaces(in, deployment, *limit.max_in_flight);
  if (queue.gap) return Unobserved(in.owner, queue.gap);
  const auto places = static_cast<size_t>(allowed);
  if (queue.machines.size() <= places) return std::nullopt;
  if (queue.order_gap && queue.in_flight < places) return Unobserved(in.owner, queue.order_gap);
  const size_t position = queue.position.at(in.machine.ref);
  if (position < places) return std::nullopt;
  return PlacesTaken(in, deployment, queue, places,
                     absl::MakeConstSpan(queue.machines).first(position));
}

}  // namespace

Queue LineUp(const Owner& owner) {
  Queue queue;
  queue.gap = GapAmong(owner.peers);
  std::vector<const Peer*> marked;
  for (const Peer& peer : owner.peers) {
    if (peer.marked && !peer.deleting) marked.push_back(&peer);
    if (!peer.in_flight) continue;
    if (queue.in_flight++ == 0) queue.first_in_flight = &peer;
    queue.machines.push_back(peer.ref);
  }
  // Requested, then newest, then by name.
  std::stable_sort(marked.begin(), marked.end(), [](const Peer* a, const Peer* b) {
    return std::tie(b->requested, b->created.value, a->ref->name) <
           std::tie(a->requested, a->created.value, b->ref->name);
  });
  queue.order_gap = GapInOrder(marked);
  for (const Peer* peer : marked) {
    queue.position.emplace(peer->ref, queue.machines.size());
    queue.machines.push_back(peer->ref);
  }
  return queue;
}

Verdict JudgeMachineSet(const Case& in, const MachineSet& set, const Queue& queue,
                        const ControlPlaneVersions& control_plane) {
  if (set.deployment.gap) return Unobserved(in.owner, set.deployment.gap);
  if (const Deployment* deployment = set.deployment.value) {
    if (auto verdict = HeldByDeployment(in, set, queue, *deployment)) return *std::move(verdict);
  }
  if (auto verdict = JudgePreflight(in, set, control_plane)) return *std::move(verdict);
  return Replace(in, kCoreProvider);
}

}  // namespace kverdict::causes::owner
