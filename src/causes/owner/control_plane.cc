#include "causes/owner/control_plane.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "causes/owner/every_owner.h"
#include "causes/owner/rules.h"
#include "causes/owner/safe_removal.h"
#include "causes/scene.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::owner {
namespace {

// Lower is replaced first. Each bit outweighs all that follow it.
unsigned Soundness(const Peer& peer, bool external_etcd) {
  unsigned bits = (peer.requested ? 0U : 2U) + (peer.node.empty() ? 0U : 1U);
  for (size_t i = external_etcd ? kEtcdPod + 1 : 0; i < kComponents.size(); ++i) {
    bits = 2 * bits + (peer.components[i].is_true() ? 1U : 0U);
  }
  return bits;
}

Observed<const Peer*> FirstMarked(const Owner& owner, const Observed<bool>& external_etcd) {
  std::vector<const Peer*> worst;
  unsigned lowest = 0;
  size_t marked = 0;
  for (const Peer& peer : owner.peers) {
    if (!peer.marked) continue;
    const unsigned soundness = Soundness(peer, external_etcd.value);
    if (marked++ == 0 || soundness < lowest) {
      worst.clear();
      lowest = soundness;
    }
    if (soundness == lowest) worst.push_back(&peer);
  }
  if (worst.empty()) return {};
  if (marked > 1 && external_etcd.gap) return {.gap = external_etcd.gap};
  std::stable_sort(worst.begin(), worst.end(), [](const Peer* a, const Peer* b) {
    return std::tie(a->created.value, a->ref->name) < std::tie(b->created.value, b->ref->name);
  });
  return {.value = worst.front(), .gap = GapInOrder(worst)};
}

Observed<bool> AnyCreatedAfter(const Owner& owner, absl::Time time) {
  if (time == absl::InfinitePast()) return {.value = true};
  Observed<bool> none;
  for (const Peer& peer : owner.peers) {
    if (!peer.created.gap && peer.created.value > time) return {.value = true};
    if (!none.gap) none.gap = peer.created.gap;
  }
  return none;
}

Verdict ClusterNotReady(const Case& in, absl::string_view lack) {
  return {.rule = &rules::owner::kClusterNotReady,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " does nothing while ",
                                KindAndName(*in.cluster.ref), " ", lack),
          .related = {in.cluster.ref},
          .commands = {Describe(in.cluster.ref)}};
}

Verdict ForeignMachine(const Case& in, Ref foreign) {
  return {
      .rule = &rules::owner::kForeignMachine,
      .outcome = Outcome::kStuck,
      .cause = absl::StrCat(KindAndName(*in.owner.ref), " does nothing while ", Echo(foreign->name),
                            " has the label cluster.x-k8s.io/control-plane and another owner"),
      .related = {foreign},
      .commands = {Describe(foreign)}};
}

Verdict ConnectionDown(const Case& in, const Condition& condition) {
  return {.rule = &rules::owner::kConnectionDown,
          .outcome = Outcome::kStuck,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " cannot reach the API server of ",
                                KindAndName(*in.cluster.ref), ", and reports ",
                                Quote(condition, in.now)),
          .related = {in.owner.ref, in.cluster.ref},
          .commands = {WorkloadCommand(*in.machine.ref, "kubectl get --raw '/readyz?verbose'")}};
}

Verdict PeerDeleting(const Case& in, const Peer& peer) {
  return {.rule = &rules::owner::kPeerDeleting,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " removes one Machine at a time, and ",
                                StillDeleting(peer, in.now)),
          .related = {peer.ref},
          .commands = {Describe(peer.ref)}};
}

Verdict BadRecord(const Case& in, Ref holder, absl::string_view annotation) {
  return {
      .rule = &rules::owner::kBadRecord,
      .outcome = Outcome::kStuck,
      .cause = absl::StrCat(KindAndName(*in.owner.ref), " stops at ",
                            holder == in.owner.ref ? "its own" : "this Machine's", " annotation ",
                            annotation,
                            ", which is not JSON with a machine, a timestamp and a retryCount"),
      .commands = {MakeCommand(absl::StrCat(KubectlOn("annotate", *holder), " ", annotation, "-"))},
      .remedy = "Correct the annotation, or remove it and with it the count of retries."};
}

std::string MachineIn(const Record& record) {
  return record.machine.empty() ? "a Machine" : OneLine(record.machine);
}

Verdict InProgress(const Case& in, const Record& record) {
  return {.rule = &rules::owner::kInProgress,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " deleted ", MachineIn(record), " at ",
                                TimeText(record.time), ", ", Age(record.time, in.now),
                                " ago, and has yet to create its replacement"),
          .commands = {Describe(in.owner.ref)}};
}

Verdict NotFirst(const Case& in, const Peer& chosen) {
  return {.rule = &rules::owner::kNotFirst,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat(KindAndName(*in.owner.ref), " replaces one Machine at a time, and ",
                                Echo(chosen.ref->name), " comes first"),
          .related = {chosen.ref},
          .commands = {Describe(chosen.ref)}};
}

Verdict UpgradePending(const Case& in, absl::string_view version) {
  return {.rule = &rules::owner::kUpgradePending,
          .outcome = Outcome::kWait,
          .cause = PendingUpgrade(in.cluster, in.owner.ref, version),
          .related = {in.cluster.ref},
          .commands = {Describe(in.cluster.ref)}};
}

Verdict RetryPeriod(const Case& in, const RetryLimits& limits) {
  const Record& record = in.machine.record.value;
  const absl::Time end = record.time + std::min(limits.retry_period, limits.healthy_period);
  return {.rule = &rules::owner::kRetryPeriod,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat("It is itself the replacement of ", MachineIn(record), ", and ",
                                KindAndName(*in.owner.ref), ", with a retry period of ",
                                DurationText(limits.retry_period), ", waits until ", TimeText(end)),
          .commands = {Describe(in.machine.ref)}};
}

Verdict MaxRetry(const Case& in, int32_t max_retry, absl::Time end) {
  const Record& record = in.machine.record.value;
  return {.rule = &rules::owner::kMaxRetry,
          .outcome = Outcome::kWait,
          .cause = absl::StrCat("It is itself the replacement of ", MachineIn(record), ", and ",
                                KindAndName(*in.owner.ref), " has no retry left (",
                                record.retry_count, " made, maxRetry is ", max_retry,
                                "), so it waits until ", TimeText(end)),
          .commands = {Describe(in.machine.ref)}};
}

// What stops the controller before it looks for a Machine to replace.
std::optional<Verdict> Halted(const Case& in, const ControlPlane& plane, Ref foreign) {
  const Cluster& cluster = in.cluster;
  if (cluster.provisioned.gap) return Unobserved(in.owner, cluster.provisioned.gap);
  if (!cluster.provisioned.value) return ClusterNotReady(in, "has no provisioned infrastructure");
  if (cluster.has_endpoint.gap) return Unobserved(in.owner, cluster.has_endpoint.gap);
  if (!cluster.has_endpoint.value) {
    return ClusterNotReady(in, "lacks the host or the port of its controlPlaneEndpoint");
  }
  if (foreign != nullptr) return ForeignMachine(in, foreign);
  if (plane.health.gap) return Unobserved(in.owner, plane.health.gap);
  for (const Condition& condition : {plane.health.value.etcd, plane.health.value.components}) {
    if (condition.reason == "ConnectionDown") return ConnectionDown(in, condition);
  }
  return std::nullopt;
}

std::optional<Verdict> NotItsTurn(const Case& in, const ControlPlane& plane, const Choice& choice) {
  if (choice.deleting != nullptr) return PeerDeleting(in, *choice.deleting);
  if (plane.record.gap) return Unobserved(in.owner, plane.record.gap);
  if (plane.record.value.state == Record::State::kMalformed) {
    return BadRecord(in, in.owner.ref, kInProgressAnnotation);
  }
  if (choice.replacement_exists.gap) return Unobserved(in.owner, choice.replacement_exists.gap);
  if (!choice.replacement_exists.value) return InProgress(in, plane.record.value);
  if (choice.gap) return Unobserved(in.owner, choice.gap);
  if (choice.chosen.gap) return Unobserved(in.owner, choice.chosen.gap);
  if (choice.chosen.value != &in.machine) return NotFirst(in, *choice.chosen.value);
  return std::nullopt;
}

std::optional<Verdict> AwaitsUpgrade(const Case& in, const ControlPlane& plane) {
  const Observed<Topology>& topology = in.cluster.topology;
  if (topology.gap) return Unobserved(in.owner, topology.gap);
  if (topology.value.version.empty()) return std::nullopt;
  if (plane.version.gap) return Unobserved(in.owner, plane.version.gap);
  if (!UpgradeIsPending(topology.value, plane.version.value)) return std::nullopt;
  return UpgradePending(in, plane.version.value);
}

std::optional<Verdict> MayNotRetry(const Case& in, const ControlPlane& plane) {
  if (in.machine.record.gap) return Unobserved(in.owner, in.machine.record.gap);
  const Record& record = in.machine.record.value;
  if (record.state == Record::State::kMalformed) {
    return BadRecord(in, in.machine.ref, kReplacesAnnotation);
  }
  if (record.time == absl::InfinitePast()) return std::nullopt;
  if (plane.retries.gap) return Unobserved(in.owner, plane.retries.gap);
  const RetryLimits& limits = plane.retries.value;
  const absl::Time retries_end = record.time + limits.healthy_period;
  if (in.now >= retries_end) return std::nullopt;
  if (in.now < record.time + limits.retry_period) return RetryPeriod(in, limits);
  if (limits.max_retry && record.retry_count >= *limits.max_retry) {
    return MaxRetry(in, *limits.max_retry, retries_end);
  }
  return std::nullopt;
}

}  // namespace

Choice Choose(const Owner& owner, const ControlPlane& control_plane) {
  const auto deleting = std::find_if(owner.peers.begin(), owner.peers.end(),
                                     [](const Peer& peer) { return peer.deleting; });
  return {.gap = GapAmong(owner.peers),
          .deleting = deleting == owner.peers.end() ? nullptr : &*deleting,
          .replacement_exists = AnyCreatedAfter(owner, control_plane.record.value.time),
          .chosen = FirstMarked(owner, control_plane.external_etcd)};
}

Verdict JudgeControlPlane(const Case& in, const ControlPlane& control_plane, const Choice& choice,
                          Ref foreign) {
  if (auto verdict = Halted(in, control_plane, foreign)) return *std::move(verdict);
  if (auto verdict = NotItsTurn(in, control_plane, choice)) return *std::move(verdict);
  if (auto verdict = AwaitsUpgrade(in, control_plane)) return *std::move(verdict);
  if (auto verdict = MayNotRetry(in, control_plane)) return *std::move(verdict);
  if (control_plane.initialized.gap) return Unobserved(in.owner, control_plane.initialized.gap);
  if (!control_plane.initialized.value) return Replace(in, kKubeadmProvider);
  return JudgeRemoval(in, control_plane);
}

}  // namespace kverdict::causes::owner
