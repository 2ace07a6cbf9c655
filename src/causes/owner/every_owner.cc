#include "causes/owner/every_owner.h"

#include "absl/strings/str_cat.h"
#include "causes/owner/rules.h"
#include "causes/scene.h"
#include "values/text.h"

namespace kverdict::causes::owner {
namespace {

Verdict Paused(const Case& in) {
  Verdict verdict{
      .rule = &rules::owner::kPaused,
      .outcome = Outcome::kStuck,
      .cause = absl::StrCat(KindAndName(*in.owner.ref), " replaces nothing while it is paused by "),
      .remedy = "Find out who paused it, as a move or a backup may need that. Then resume it."};
  if (in.cluster.paused.value) {
    absl::StrAppend(&verdict.cause, "spec.paused of ", KindAndName(*in.cluster.ref),
                    in.owner.paused ? " and by " : "");
    verdict.related.push_back(in.cluster.ref);
    verdict.commands.push_back(MakeCommand(absl::StrCat(
        KubectlOn("patch", *in.cluster.ref), R"( --type merge -p '{"spec":{"paused":false}}')")));
  }
  if (in.owner.paused) {
    absl::StrAppend(&verdict.cause, "its annotation ", kPausedAnnotation);
    verdict.commands.push_back(MakeCommand(
        absl::StrCat(KubectlOn("annotate", *in.owner.ref), " ", kPausedAnnotation, "-")));
  }
  return verdict;
}

Verdict Unsupported(const Case& in) {
  return {.rule = &rules::owner::kUnsupported,
          .cause = absl::StrCat("Whether ", KindAndName(*in.owner.ref),
                                " replaces it is unknown, since only the rules of Cluster API's "
                                "KubeadmControlPlane and MachineSet are known"),
          .commands = {Describe(in.owner.ref)}};
}

Gap MissingPeers(const Owner& owner) {
  return {.what = absl::StrCat("the input has only ", owner.peers.size(), " of the ",
                               owner.replicas, " Machines that it reports"),
          .command = kube::KubectlGet({kClusterApiMachine}, owner.ref->namespace_name)};
}

Verdict Deleting(const Case& in) {
  return {.rule = &rules::owner::kDeleting,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(KindAndName(*in.owner.ref),
                                " is being deleted, and its Machines go with it"),
          .commands = {Describe(in.owner.ref)}};
}

}  // namespace

Verdict NoOwner(const Peer& machine) {
  return {.rule = &rules::owner::kNone,
          .outcome = Outcome::kStuck,
          .cause = "It has no controlling owner, and only an owner replaces a marked Machine",
          .commands = {Describe(machine.ref)}};
}

std::optional<Verdict> JudgeAnyOwner(const Case& in, bool supported) {
  const Owner& owner = in.owner;
  if (in.cluster.paused.value || owner.paused) return Paused(in);
  if (!supported) return Unsupported(in);
  if (owner.gap) return Unobserved(owner, owner.gap);
  if (in.cluster.paused.gap) return Unobserved(owner, in.cluster.paused.gap);
  if (std::ssize(owner.peers) < owner.replicas) return Unobserved(owner, MissingPeers(owner));
  if (owner.deleting) return Deleting(in);
  return std::nullopt;
}

bool UpgradeIsPending(const Topology& topology, absl::string_view version) {
  return !topology.version.empty() && version != topology.version &&
         version != topology.upgrade_step;
}

std::string PendingUpgrade(const Cluster& cluster, Ref control_plane, absl::string_view version) {
  const Topology& topology = cluster.topology.value;
  const bool has_step = !topology.upgrade_step.empty() && topology.upgrade_step != topology.version;
  return absl::StrCat(KindAndName(*control_plane), " is at ", Echo(version),
                      " and waits for the upgrade to ", Echo(topology.version),
                      has_step ? ", by way of " : "", has_step ? Echo(topology.upgrade_step) : "",
                      has_step ? "," : "", " in the topology of ", KindAndName(*cluster.ref));
}

std::string StillDeleting(const Peer& peer, absl::Time now) {
  if (!peer.deleting_since) return absl::StrCat(Echo(peer.ref->name), " is being deleted");
  return absl::StrCat(Echo(peer.ref->name), " has been deleting for ",
                      Age(*peer.deleting_since, now));
}

Gap GapAmong(absl::Span<const Peer> peers) {
  for (const Peer& peer : peers) {
    if (peer.gap) return peer.gap;
  }
  return {};
}

Gap GapInOrder(absl::Span<const Peer* const> sorted) {
  for (size_t i = 1; i < sorted.size(); ++i) {
    const Peer& first = *sorted[i - 1];
    const Peer& second = *sorted[i];
    if (first.created.gap) return first.created.gap;
    if (second.created.gap) return second.created.gap;
    if (first.created.value == second.created.value &&
        (kube::IsMasked(first.ref->name) || kube::IsMasked(second.ref->name))) {
      return {.what = "the names that order its marked Machines are masked"};
    }
  }
  return {};
}

}  // namespace kverdict::causes::owner
