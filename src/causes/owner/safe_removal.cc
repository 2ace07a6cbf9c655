#include "causes/owner/safe_removal.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "causes/owner/rules.h"
#include "causes/scene.h"
#include "values/text.h"

namespace kverdict::causes::owner {
namespace {

using Peers = std::vector<const Peer*>;

template <typename Predicate>
Peers Others(const Case& in, Predicate matches) {
  Peers others;
  for (const Peer& peer : in.owner.peers) {
    if (&peer != &in.machine && matches(peer)) others.push_back(&peer);
  }
  return others;
}

std::vector<Ref> RefsOf(const Peers& peers) {
  std::vector<Ref> refs;
  refs.reserve(peers.size());
  for (const Peer* peer : peers) refs.push_back(peer->ref);
  return refs;
}

bool IsProvisioning(const Peer& peer) {
  return !peer.marked && peer.node.empty() && !peer.failed_check;
}

bool EtcdAnswered(const Peer& peer) {
  return peer.components[kEtcdMember].is_true() || peer.components[kEtcdMember].is_false();
}

bool IsMember(const Peer& peer) { return !peer.node.empty(); }

bool IsSickMember(const Peer& peer) {
  return IsMember(peer) && !peer.components[kEtcdMember].is_true();
}

// The first of the four Pods that is not healthy. Past kSchedulerPod if all are.
size_t FirstSickPod(const Peer& peer) {
  size_t pod = kEtcdPod;
  while (pod <= kSchedulerPod && peer.components[pod].is_true()) ++pod;
  return pod;
}

bool HasSickPod(const Peer& peer) { return FirstSickPod(peer) <= kSchedulerPod; }

// A sentence without its full stop.
std::string Evidence(const Peer& peer, size_t component, absl::Time now) {
  const Condition& condition = peer.components[component];
  if (!condition.present()) {
    return absl::StrCat(Echo(peer.ref->name), " has no condition ", kComponents[component]);
  }
  return absl::StrCat(Echo(peer.ref->name), " reports ", Quote(condition, now));
}

v1::Command ListPods(const Case& in) {
  return WorkloadCommand(*in.machine.ref,
                         "kubectl get pods -n kube-system -l tier=control-plane -o wide");
}

// Asks a member that is likely to answer, with the names and paths that kubeadm gives it.
v1::Command AskEtcd(const Case& in, absl::string_view question) {
  const auto peer = absl::c_find_if(in.owner.peers, [](const Peer& candidate) {
    return IsMember(candidate) && !kube::IsMasked(candidate.node) &&
           candidate.components[kEtcdPod].is_true();
  });
  if (peer == in.owner.peers.end()) return ListPods(in);
  return WorkloadCommand(*in.machine.ref,
                         absl::StrCat("kubectl exec -n kube-system ",
                                      ShellWord(absl::StrCat("etcd-", Echo(peer->node))),
                                      " -- etcdctl --cacert /etc/kubernetes/pki/etcd/ca.crt"
                                      " --cert /etc/kubernetes/pki/etcd/peer.crt"
                                      " --key /etc/kubernetes/pki/etcd/peer.key -w table ",
                                      question));
}

Verdict OnlyMachine(const Case& in) {
  return {.rule = &rules::owner::kOnlyMachine,
          .outcome = Outcome::kStuck,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " never deletes its only Machine"),
          .commands = {Describe(in.machine.ref)},
          .remedy =
              "Do not delete it: the cluster has no other control plane. Repair it in place, and "
              "scale to 3 replicas afterwards. See what is wrong with it."};
}

Verdict PeerProvisioning(const Case& in, const Peer& peer) {
  const std::string age =
      peer.created.gap ? "" : absl::StrCat(", created ", Age(peer.created.value, in.now), " ago,");
  return {.rule = &rules::owner::kPeerProvisioning,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " waits for ", Echo(peer.ref->name),
                                age, " to get a Node"),
          .related = {peer.ref},
          .commands = {Describe(peer.ref)}};
}

Verdict ExternalEtcd(const Case& in) {
  return {
      .rule = &rules::owner::kExternalEtcd,
      .cause = absl::StrCat(
          KindAndName(*in.owner.ref),
          " has external etcd, so the release of Cluster API decides: v1.12 replaces the Machine, "
          "while v1.13 and v1.14 hold it for good, waiting for a member list that they never read"),
      .commands = {FindController(kKubeadmProvider)}};
}

Verdict EtcdUnreadable(const Case& in) {
  const auto member = absl::c_find_if(in.owner.peers, IsMember);
  return {.rule = &rules::owner::kEtcdUnreadable,
          .outcome = Outcome::kStuck,
          .cause = absl::StrCat(
              KindAndName(*in.owner.ref),
              " needs etcd's member list, and no Machine shows that it was read. ",
              Evidence(member == in.owner.peers.end() ? in.machine : *member, kEtcdMember, in.now)),
          .commands = {ListPods(in)}};
}

Verdict NoHealthyPeer(const Case& in, const Peers& sick) {
  const std::vector<Ref> refs = RefsOf(sick);
  return {.rule = &rules::owner::kNoHealthyPeer,
          .outcome = Outcome::kStuck,
          .cause = absl::StrCat(KindAndName(*in.owner.ref),
                                " needs one other Machine whose control plane Pods are all "
                                "healthy, and that is not so on ",
                                Names(refs), ". ",
                                Evidence(*sick.front(), FirstSickPod(*sick.front()), in.now)),
          .related = Some(refs),
          .commands = {ListPods(in)}};
}

Verdict Quorum(const Case& in, size_t members, const Peers& sick) {
  const std::vector<Ref> refs = RefsOf(sick);
  std::string cause =
      absl::StrCat(KindAndName(*in.owner.ref), " keeps it to protect etcd's quorum. ");
  if (sick.empty()) {
    absl::StrAppend(&cause, "No other Machine has a Node, so no member would remain");
  } else {
    absl::StrAppend(&cause, "Of the ", Counted(static_cast<int64_t>(members), "member"),
                    " that would remain, ", members / 2 + 1, " must be healthy, and ", Names(refs),
                    sick.size() == 1 ? " is not. " : " are not. ",
                    Evidence(*sick.front(), kEtcdMember, in.now));
  }
  return {.rule = &rules::owner::kQuorum,
          .outcome = Outcome::kStuck,
          .cause = cause,
          .related = Some(refs),
          .commands = {AskEtcd(in, "endpoint status --cluster")}};
}

Verdict EtcdUnconfirmed(const Case& in, const Condition& etcd) {
  return {.rule = &rules::owner::kEtcdUnconfirmed,
          .cause = absl::StrCat(
              KindAndName(*in.owner.ref),
              " is likely to replace it, but etcd's live member list decides, and ",
              etcd.present() ? absl::StrCat("the control plane reports ", Quote(etcd, in.now))
                             : "no condition EtcdClusterHealthy confirms that list"),
          .commands = {AskEtcd(in, "member list")}};
}

}  // namespace

Verdict JudgeRemoval(const Case& in, const ControlPlane& control_plane) {
  const std::vector<Peer>& peers = in.owner.peers;
  const Peers provisioning = Others(in, IsProvisioning);
  const Peers with_sick_pod = Others(in, HasSickPod);
  const Peers sick_members = Others(in, IsSickMember);
  const size_t members = Others(in, IsMember).size();
  const bool majority_remains = members - sick_members.size() >= members / 2 + 1;
  const Condition& etcd = control_plane.health.value.etcd;

  if (peers.size() == 1) return OnlyMachine(in);
  if (!provisioning.empty()) return PeerProvisioning(in, *provisioning.front());
  if (control_plane.external_etcd.gap) return Unobserved(in.owner, control_plane.external_etcd.gap);
  if (control_plane.external_etcd.value) return ExternalEtcd(in);
  if (absl::c_none_of(peers, EtcdAnswered)) return EtcdUnreadable(in);
  if (with_sick_pod.size() == peers.size() - 1) return NoHealthyPeer(in, with_sick_pod);
  if (IsMember(in.machine) && !majority_remains) return Quorum(in, members, sick_members);
  if (!etcd.is_true()) return EtcdUnconfirmed(in, etcd);
  return Replace(in, kKubeadmProvider);
}

}  // namespace kverdict::causes::owner
