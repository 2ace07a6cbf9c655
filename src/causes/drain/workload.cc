#include "causes/drain/workload.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "causes/drain/gaps.h"
#include "causes/drain/kinds.h"
#include "causes/quote.h"
#include "causes/scene.h"
#include "objects/field.h"
#include "values/interruption.h"

namespace kverdict::causes::drain {
namespace {

using kube::Field;
using kube::Json;
using kube::Object;

absl::string_view NamespaceOf(const Object& object) {
  return kube::NamespaceOrDefault(object.namespace_name);
}

// A Node's Pods may be of any namespace.
std::optional<Gap> MayLackPodsAnywhere(const kube::Doubts& doubts) {
  for (const Doubt& doubt : doubts.All()) {
    if (doubt.kind.empty() || (doubt.group.empty() && doubt.kind == kPod.name)) {
      return Doubted(kPod, doubt);
    }
  }
  return std::nullopt;
}

Volume VolumeOf(const Object* object, absl::string_view name_otherwise) {
  Volume volume;
  volume.object = object;
  volume.name = object == nullptr ? name_otherwise : object->name;
  if (object == nullptr) return volume;
  const Json& claim = object->json["spec"]["claimRef"];
  if (TextOf(claim["kind"]) == "PersistentVolumeClaim" && !kube::IsMasked(TextOf(claim["name"]))) {
    volume.claim_namespace = kube::NamespaceOrDefault(TextOf(claim["namespace"]));
    volume.claim = TextOf(claim["name"]);
  }
  return volume;
}

}  // namespace

Workload::Workload(const kube::Index& index, const kube::Doubts& doubts)
    : index_(index), doubts_(doubts) {
  pods_gap_ = Arrange(kPod, pods_by_node_);
  if (!pods_gap_) pods_gap_ = MayLackPodsAnywhere(doubts);

  attachments_gap_ = Arrange(kAttachment, attachments_by_node_);
  if (!attachments_gap_) attachments_gap_ = MayLack(doubts, kAttachment);
  if (!attachments_gap_ && index.All(kAttachment).empty()) attachments_gap_ = NoneOf(kAttachment);

  for (const Object* budget : index.All(kBudget)) {
    if (kube::IsMasked(budget->namespace_name)) misplaced_budget_ = Masked(kBudget, *budget);
  }
  for (const Object* volume : index.All(kVolume)) {
    const Json& csi = volume->json["spec"]["csi"];
    const absl::string_view handle = TextOf(csi["volumeHandle"]);
    if (handle.empty() || kube::IsMasked(handle)) continue;
    volumes_by_listed_name_.try_emplace(
        absl::StrCat("kubernetes.io/csi/", TextOf(csi["driver"]), "^", handle), volume);
  }
}

std::optional<Gap> Workload::Arrange(const kube::Kind& kind, ByNode& by_node) const {
  std::optional<Gap> gap;
  for (const Object* object : index_.All(kind)) {
    const absl::string_view node = TextOf(object->json["spec"]["nodeName"]);
    if (kube::IsMasked(node)) {
      if (!gap) gap = Masked(kind, *object);
    } else if (!node.empty()) {
      by_node[node].push_back(object);
    } else if (!gap) {
      kube::Reading reading(*object);
      reading.root()["spec"]["nodeName"].String();
      gap = Unreliable(doubts_, kind, reading);
    }
  }
  return gap;
}

Budgets& Workload::BudgetsIn(absl::string_view namespace_name) {
  if (const auto known = budgets_.find(namespace_name); known != budgets_.end()) {
    return known->second;
  }
  return budgets_
      .try_emplace(namespace_name, index_.In(kBudget, namespace_name),
                   index_.In(kPod, namespace_name), doubts_)
      .first->second;
}

kube::Objects Workload::UnhealthyUnder(const Budget& budget) {
  return BudgetsIn(NamespaceOf(*budget.object)).UnhealthyUnder(budget);
}

void Workload::ReadPods(const remediation::MachineBehaviours& behaviours, const MachineRules* rules,
                        Facts& facts) {
  if (pods_gap_) facts.pod_gaps.push_back(*pods_gap_);
  const auto found = pods_by_node_.find(facts.node_name);
  facts.has_pods = found != pods_by_node_.end();
  if (!facts.has_pods) return;
  for (const Object* object : found->second) {
    if (Interrupted()) break;
    if (kube::IsMasked(object->name) || kube::IsMasked(object->namespace_name)) {
      facts.pod_gaps.push_back(Masked(kPod, *object));
      continue;
    }
    kube::Reading reading(*object);
    Pod pod = ReadPod(reading, behaviours, rules);
    if (std::optional<Gap> gap = Unreliable(doubts_, kPod, reading)) {
      facts.pod_gaps.push_back(*std::move(gap));
    } else {
      facts.pods.push_back(std::move(pod));
    }
  }
  std::stable_sort(facts.pods.begin(), facts.pods.end(),
                   [](const Pod& a, const Pod& b) { return a.name < b.name; });
}

Pod Workload::ReadPod(kube::Reading& reading, const remediation::MachineBehaviours& behaviours,
                      const MachineRules* rules) {
  const Object& object = reading.object();
  const Field root = reading.root();
  const Field metadata = root["metadata"];
  Pod pod;
  pod.object = &object;
  pod.name = absl::StrCat(NamespaceOf(object), "/", object.name);
  pod.phase = root["status"]["phase"].String();
  pod.ready = root["status"]["conditions"].ItemWith("type", "Ready")["status"].String() == "True";
  pod.grace_ends = metadata["deletionTimestamp"].Time();
  pod.mirror = metadata["annotations"].Has("kubernetes.io/config.mirror");
  for (const Field& finalizer : metadata["finalizers"].Items()) {
    pod.finalizers.push_back(finalizer.String());
  }
  for (const Field& volume : root["spec"]["volumes"].Items()) {
    const absl::string_view claim = volume["persistentVolumeClaim"]["claimName"].String();
    if (!claim.empty()) pod.claims.push_back(claim);
  }
  ReadController(metadata["ownerReferences"], behaviours.checks_daemon_set_version, pod);

  const Object* its_namespace = index_.Find(kNamespace, "", NamespaceOf(object));
  const absl::string_view drain_label = metadata["labels"]["cluster.x-k8s.io/drain"].String();
  if (rules != nullptr) {
    pod.drain_label = drain_label;
    pod.by_rule = kube::IsMasked(drain_label)
                      ? Treatment{.unknown = Masked(kPod, object)}
                      : rules->For({&kPod, object.name, &object},
                                   {&kNamespace, NamespaceOf(object), its_namespace});
  }
  ReadRefusals(its_namespace, pod);
  return pod;
}

void Workload::ReadController(const Field& owners, bool checks_version, Pod& pod) const {
  for (const Field& owner : owners.Items()) {
    if (!owner["controller"].Bool()) continue;
    if (owner["kind"].String() != kDaemonSet.name) return;
    if (checks_version && owner["apiVersion"].String() != "apps/v1") return;
    const absl::string_view name = owner["name"].String();
    const absl::string_view namespace_name = NamespaceOf(*pod.object);
    const bool found = index_.Find(kDaemonSet, namespace_name, name) != nullptr;
    if (!found) {
      pod.daemon_set_unseen = MayLack(doubts_, kDaemonSet, namespace_name);
      if (kube::IsMasked(name)) pod.daemon_set_unseen = Masked(kPod, *pod.object);
      if (index_.All(kDaemonSet).empty()) pod.daemon_set_unseen = NoneOf(kDaemonSet);
    }
    pod.of_daemon_set = found || pod.daemon_set_unseen.has_value();
    return;
  }
}

void Workload::ReadRefusals(const Object* its_namespace, Pod& pod) {
  const absl::string_view namespace_name = NamespaceOf(*pod.object);
  if (its_namespace != nullptr && TimeOf(its_namespace->json["metadata"]["deletionTimestamp"])) {
    pod.terminating_namespace = its_namespace;
  }
  pod.cover = BudgetsIn(namespace_name).CoverOf(*pod.object);
  std::optional<Gap>& unseen = pod.refusal_unseen;
  unseen = MayLack(doubts_, kBudget, namespace_name);
  if (!unseen) unseen = misplaced_budget_;
  if (!unseen && index_.All(kBudget).empty()) unseen = NoneOf(kBudget);
  if (!unseen && its_namespace == nullptr) unseen = MayLack(doubts_, kNamespace);
}

void Workload::ReadVolumes(Facts& facts) {
  if (attachments_gap_) facts.gaps.push_back(*attachments_gap_);
  std::map<absl::string_view, Volume> by_name;
  const auto add = [&](const Object* object, absl::string_view name) -> Volume& {
    const Volume volume = VolumeOf(object, name);
    return by_name.try_emplace(volume.name, volume).first->second;
  };

  kube::Reading node(*facts.node);
  for (const Field& listed : node.root()["status"]["volumesAttached"].Items()) {
    const absl::string_view name = listed["name"].String();
    const auto found = volumes_by_listed_name_.find(name);
    if (!name.empty()) add(found == volumes_by_listed_name_.end() ? nullptr : found->second, name);
  }
  if (std::optional<Gap> gap = Unreliable(doubts_, kNode, node)) facts.gaps.push_back(*gap);

  for (const Object* attachment : attachments_by_node_[facts.node_name]) {
    kube::Reading reading(*attachment);
    const Field root = reading.root();
    const bool attached = root["status"]["attached"].Bool();
    const absl::string_view name = root["spec"]["source"]["persistentVolumeName"].String();
    if (std::optional<Gap> gap = Unreliable(doubts_, kAttachment, reading)) {
      facts.gaps.push_back(*std::move(gap));
    } else if (attached) {
      Volume& volume = add(index_.Find(kVolume, "", name), name.empty() ? attachment->name : name);
      volume.attachment = attachment;
      volume.detach_error = TextOf(attachment->json["status"]["detachError"]["message"]);
    }
  }
  facts.volumes.reserve(by_name.size());
  for (const auto& entry : by_name) facts.volumes.push_back(entry.second);
}

}  // namespace kverdict::causes::drain
