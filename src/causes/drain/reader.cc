#include "causes/drain/reader.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "causes/drain/gaps.h"
#include "causes/drain/kinds.h"
#include "causes/quote.h"
#include "objects/field.h"
#include "values/time.h"

namespace kverdict::causes::drain {
namespace {

using kube::Field;
using kube::Json;
using kube::Object;

// Where Cluster API keeps the settings of a step.
struct StepFields {
  absl::string_view excluding_annotation;
  absl::string_view timeout_seconds;
  absl::string_view v1beta1_timeout;
  absl::string_view start;
};

constexpr StepFields kDrainFields = {"machine.cluster.x-k8s.io/exclude-node-draining",
                                     "nodeDrainTimeoutSeconds", "nodeDrainTimeout",
                                     "nodeDrainStartTime"};
constexpr StepFields kDetachFields = {
    "machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach",
    "nodeVolumeDetachTimeoutSeconds", "nodeVolumeDetachTimeout",
    "waitForNodeVolumeDetachStartTime"};

Timeout ReadTimeout(kube::Reading& reading, const StepFields& fields) {
  const Field root = reading.root();
  Timeout timeout;
  timeout.start = root["status"]["deletion"][fields.start].Time();
  if (reading.object().version != "v1beta1") {
    timeout.length =
        absl::Seconds(root["spec"]["deletion"][fields.timeout_seconds].Int32().value_or(0));
    return timeout;
  }
  const Field field = root["spec"][fields.v1beta1_timeout];
  if (const absl::string_view text = field.String(); !text.empty() && text.front() != '-') {
    timeout.length = field.Check(ParseGoDuration(text)).value_or(absl::ZeroDuration());
  }
  return timeout;
}

bool IsBeingDeleted(const Object* object) {
  return object != nullptr && TimeOf(object->json["metadata"]["deletionTimestamp"]).has_value();
}

bool IsControlPlaneNode(const Object& node) {
  const Json& labels = node.json["metadata"]["labels"];
  return labels.Find("node-role.kubernetes.io/control-plane") != nullptr ||
         labels.Find("node-role.kubernetes.io/master") != nullptr;
}

const Object* CordonedControlPlaneNode(kube::Objects nodes) {
  for (const Object* node : nodes) {
    if (IsControlPlaneNode(*node) && node->json["spec"]["unschedulable"].text() == "true") {
      return node;
    }
  }
  return nullptr;
}

bool AreOfSeveralClusters(kube::Objects nodes) {
  for (const absl::string_view key :
       {"cluster.x-k8s.io/cluster-name", "cluster.x-k8s.io/cluster-namespace"}) {
    absl::flat_hash_set<absl::string_view> values;
    for (const Object* node : nodes) {
      const absl::string_view value = TextOf(node->json["metadata"]["annotations"][key]);
      if (!value.empty()) values.insert(value);
      if (values.size() > 1) return true;
    }
  }
  return false;
}

constexpr absl::string_view kFieldsOfEachStep = R"(
    metadata{labels, annotations{
      machine.cluster.x-k8s.io/exclude-node-draining,
      machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach}},
    spec{clusterName, nodeDrainTimeout, nodeVolumeDetachTimeout,
         deletion{nodeDrainTimeoutSeconds, nodeVolumeDetachTimeoutSeconds}},
    status{nodeRef{name}, deletion{nodeDrainStartTime, waitForNodeVolumeDetachStartTime}})";

absl::string_view MachineFieldsOf(const remediation::Dialect& dialect) {
  static const auto* const kWithOwnExclusion = [] {
    auto* fields = new std::vector<std::string>();
    for (const remediation::Dialect* each : remediation::kDialects) {
      fields->push_back(absl::StrCat("metadata{annotations{", each->machines.drain_exclusion,
                                     "}}, status{nodeRef{name}}"));
    }
    return fields;
  }();
  if (dialect.machines.drain_exclusion.empty()) return kFieldsOfEachStep;
  return kWithOwnExclusion->at(dialect.id - 1);
}

}  // namespace

std::vector<kube::KindUse> KindsRead() {
  std::vector<kube::KindUse> kinds = {
      {kCluster, "metadata{labels}, spec{controlPlaneRef{apiGroup,apiVersion,kind,name}}"},
      {kDrainRule, "spec{drain,machines,pods}"},
      {kNode, R"(
          metadata{labels,
                   annotations{cluster.x-k8s.io/cluster-name, cluster.x-k8s.io/cluster-namespace}},
          spec{unschedulable}, status{conditions{type,status}, volumesAttached{name}})"},
      {kPod, R"(
          metadata{labels, finalizers, annotations{kubernetes.io/config.mirror},
                   ownerReferences{apiVersion,kind,name,controller}},
          spec{nodeName, volumes{persistentVolumeClaim{claimName}}},
          status{phase, conditions{type,status}})"},
      {kBudget, R"(
          metadata{generation},
          spec{selector, minAvailable, maxUnavailable, unhealthyPodEvictionPolicy},
          status{observedGeneration, disruptedPods, disruptionsAllowed, currentHealthy,
                 desiredHealthy, expectedPods, conditions{type,reason,message}})"},
      {kDaemonSet, "metadata{name}"},
      {kNamespace, "metadata{labels}"},
      {kVolume, "spec{csi{driver,volumeHandle}, claimRef{kind,namespace,name}}"},
      {kAttachment,
       "spec{nodeName, source{persistentVolumeName}}, status{attached, detachError{message}}"},
  };
  for (const remediation::Dialect* dialect : remediation::kDialects) {
    kinds.insert(kinds.begin() + (dialect->id - 1),
                 {MachineKindOf(*dialect), MachineFieldsOf(*dialect)});
  }
  return kinds;
}

const Object* GoingControlPlane(const kube::Index& index, const Object& cluster) {
  const Json& reference = cluster.json["spec"]["controlPlaneRef"];
  const absl::string_view api_version = TextOf(reference["apiVersion"]);
  const absl::string_view group = api_version.empty()
                                      ? TextOf(reference["apiGroup"])
                                      : api_version.substr(0, api_version.find('/'));
  const Object* control_plane = index.Find({group, TextOf(reference["kind"])},
                                           cluster.namespace_name, TextOf(reference["name"]));
  return IsBeingDeleted(control_plane) ? control_plane : nullptr;
}

Reader::Reader(Scene& scene)
    : scene_(scene),
      doubts_(scene.index().doubts()),
      several_clusters_(AreOfSeveralClusters(scene.index().All(kNode))),
      cordoned_control_plane_node_(CordonedControlPlaneNode(scene.index().All(kNode))),
      workload_(scene.index(), doubts_) {}

const std::vector<DrainRule>& Reader::RulesIn(absl::string_view namespace_name) {
  const auto entry = rules_.try_emplace(namespace_name);
  std::vector<DrainRule>& rules = entry.first->second;
  if (!entry.second) return rules;
  const kube::Objects objects = scene_.index().In(kDrainRule, namespace_name);
  rules.reserve(objects.size());
  for (const Object* object : objects) rules.emplace_back(*object, doubts_);
  return rules;
}

Facts Reader::Read(const Machine& machine, Step step) {
  Facts facts;
  facts.step = step;
  facts.now = scene_.now();
  ReadMachine(machine, facts);
  ReadNode(machine, facts);
  if (facts.node == nullptr || facts.several_clusters) return facts;
  ReadPods(machine, facts);
  if (step == Step::kDetach) workload_.ReadVolumes(facts);
  return facts;
}

void Reader::ReadMachine(const Machine& machine, Facts& facts) const {
  const StepFields& fields = facts.step == Step::kDrain ? kDrainFields : kDetachFields;
  kube::Reading reading(*machine.object);
  const absl::string_view own_key = machine.behaviours().drain_exclusion;
  const absl::string_view key = own_key.empty() ? fields.excluding_annotation : own_key;
  if (reading.root()["metadata"]["annotations"][key].present()) facts.excluding_annotation = key;
  if (machine.behaviours().has_deletion_timeouts) facts.timeout = ReadTimeout(reading, fields);
  if (machine.dialect().has_clusters) {
    if (const Object* cluster = scene_.ClusterOf(*machine.object)) {
      facts.going_cluster =
          IsBeingDeleted(cluster) ? cluster : GoingControlPlane(scene_.index(), *cluster);
    }
  }
  const kube::Kind& kind = MachineKindOf(machine.dialect());
  if (std::optional<Gap> gap = Unreliable(doubts_, kind, reading)) facts.gaps.push_back(*gap);
}

void Reader::ReadNode(const Machine& machine, Facts& facts) {
  const NodeOfMachine node = scene_.NodeOf(*machine.object);
  facts.node_name = node.name;
  facts.node = node.object;
  facts.node_gone = node.state == NodeOfMachine::State::kGone;
  facts.several_clusters = several_clusters_;
  if (node.object == nullptr) return;

  kube::Reading reading(*node.object);
  const Field root = reading.root();
  facts.node_unreachable =
      root["status"]["conditions"].ItemWith("type", "Ready")["status"].String() == "Unknown";
  if (machine.behaviours().drains_one_control_plane_node && IsControlPlaneNode(*node.object) &&
      !root["spec"]["unschedulable"].Bool() && reading.ok()) {
    facts.cordoned_peer = cordoned_control_plane_node_;
    if (std::optional<Gap> gap = MayLack(doubts_, kNode)) facts.gaps.push_back(*gap);
  }
  if (std::optional<Gap> gap = Unreliable(doubts_, kNode, reading)) facts.gaps.push_back(*gap);
}

void Reader::ReadPods(const Machine& machine, Facts& facts) {
  const remediation::MachineBehaviours& behaviours = machine.behaviours();
  if (!behaviours.has_drain_rules) return workload_.ReadPods(behaviours, nullptr, facts);
  const Object& object = *machine.object;
  if (std::optional<Gap> gap = MayLack(doubts_, kDrainRule, object.namespace_name)) {
    facts.pod_gaps.push_back(*gap);
  }
  const Labelled own = {&kClusterApiMachine, object.name, &object};
  const Labelled cluster = {&kCluster, TextOf(object.json["spec"]["clusterName"]),
                            scene_.ClusterOf(object)};
  const MachineRules rules(RulesIn(object.namespace_name), own, cluster);
  workload_.ReadPods(behaviours, &rules, facts);
}

}  // namespace kverdict::causes::drain
