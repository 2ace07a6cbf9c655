#include "decisions/remediation/reader/machine.h"

#include <algorithm>
#include <map>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "decisions/remediation/reader/api.h"
#include "objects/field.h"
#include "objects/string_fields.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::remediation {
namespace {

void AddIfMatched(const Field& condition, absl::string_view type, const core::Checks& checks,
                  core::Conditions& conditions) {
  const absl::string_view status = condition["status"].String();
  if (!checks.Matches(type, status)) return;
  v1::RemediationObservedCondition& matched = *conditions.Add();
  matched.set_type(std::string(type));
  matched.set_status(std::string(status));
  if (const auto since = condition["lastTransitionTime"].Time()) {
    SetTimestamp(*since, *matched.mutable_last_transition_time());
  }
}

void AddMatched(const Field& list, const core::Checks& checks, core::Conditions& conditions) {
  absl::flat_hash_set<absl::string_view> seen;
  for (const Field& condition : list.Items()) {
    const absl::string_view type = condition["type"].String();
    if (checks.Watches(type) && seen.insert(type).second) {
      AddIfMatched(condition, type, checks, conditions);
    }
  }
}

// The part of a status that has the conditions of v1beta2.
Field CurrentStatus(const Field& status, Api api) {
  return api == Api::kClusterApiV1beta1 ? status["v1beta2"] : status;
}

Field NodeReady(Reading& machine) {
  const Field status = machine.root()["status"];
  const Field current = ConditionOf(CurrentStatus(status, ReadApi(machine)), "NodeReady");
  return current.present() ? current : ConditionOf(status, "NodeReady");
}

// A selector takes any label's text, so this is where one of another type is refused.
void RequireStringLabels(const Field& labels) {
  for (const Json& label : labels.json().children()) {
    if (label.type() != Json::Type::kString) labels[label.key()].String();
  }
}

bool IsOwned(const Field& metadata, Api api) {
  return absl::c_any_of(metadata["ownerReferences"].Items(), [&](const Field& owner) {
    if (!owner["controller"].Bool()) return false;
    if (api == Api::kOpenShift) return true;
    const absl::string_view kind = owner["kind"].String();
    return kind == "MachineSet" || absl::EndsWith(kind, "ControlPlane");
  });
}

void ReadOpenShiftState(const Field& root, v1::RemediationMachine& machine, NodeReference& node) {
  machine.set_failed(root["status"]["phase"].String() == "Failed");
  machine.set_externally_annotated(
      root["metadata"]["annotations"].Has("host.metal3.io/external-remediation"));
  node.reported_gone = machine.failed();
  node.provider_id = root["spec"]["providerID"].String();
}

void ReadClusterApiState(const Field& root, Api api, v1::RemediationMachine& machine,
                         NodeReference& node) {
  const Field metadata = root["metadata"];
  const Field status = root["status"];
  // Unlike the keys that hold remediation back, these two do not count with the value `null`.
  machine.set_remediation_requested(
      metadata["annotations"]["cluster.x-k8s.io/remediate-machine"].present());
  machine.set_control_plane(metadata["labels"]["cluster.x-k8s.io/control-plane"].present());
  if (api == Api::kClusterApiV1beta1) {
    machine.set_failed(HasString(status["failureReason"]) || HasString(status["failureMessage"]));
  }
  const Field remediated = ConditionOf(status, "OwnerRemediated");
  machine.set_owner_remediating(remediated.present() && !IsTrue(remediated));

  const absl::string_view reason = ConditionOf(status, "NodeHealthy")["reason"].String();
  node.reported_gone = reason == "NodeDeleted" || reason == "NodeNotFound";
  node.provider_id = root["spec"]["providerID"].String();
}

void ReadStartupTimes(const Field& root, Api api, v1::RemediationMachine& machine) {
  if (api == Api::kOpenShift) {
    if (const auto updated = root["status"]["lastUpdated"].Time()) {
      SetTimestamp(*updated, *machine.mutable_last_update_time());
    }
    return;
  }
  if (const auto created = root["metadata"]["creationTimestamp"].Time()) {
    SetTimestamp(*created, *machine.mutable_create_time());
  }
  if (const auto ready = TrueSince(ConditionOf(root["status"], "InfrastructureReady"))) {
    SetTimestamp(*ready, *machine.mutable_infrastructure_ready_time());
  }
}

NodeReference ReadTarget(const Field& root, Api api, const core::Context& context,
                         v1::RemediationMachine& machine) {
  const Field metadata = root["metadata"];
  const Field status = root["status"];
  machine.set_deleting(!metadata["deletionTimestamp"].String().empty());
  machine.set_owned(IsOwned(metadata, api));
  NodeReference node;
  if (api == Api::kOpenShift) {
    ReadOpenShiftState(root, machine, node);
  } else {
    ReadClusterApiState(root, api, machine, node);
  }
  if (context.NodesReadable()) node.name = status["nodeRef"]["name"].String();
  if (HasStartupTimer(context, machine, node)) ReadStartupTimes(root, api, machine);
  if (!context.policy.machine_checks.empty() && !context.Suspends(machine)) {
    AddMatched(CurrentStatus(status, api)["conditions"], context.policy.machine_checks,
               *machine.mutable_conditions());
  }
  return node;
}

}  // namespace

absl::StatusOr<NodeReference> ReadMachine(const Object& object, const core::Context& context,
                                          v1::RemediationMachine& machine) {
  Reading reading(object);
  const Api api = ReadApi(reading);
  const Field metadata = reading.root()["metadata"];
  if (object.name.empty()) metadata["name"].Fail("required; export the Machine from its cluster");
  RequireStringLabels(metadata["labels"]);

  // No real name is cut, and another would be copied into the answer of every health check.
  machine.set_name(std::string(Echo(object.name)));
  machine.set_node_state(v1::NODE_STATE_NOT_JOINED);
  if (api != Api::kOpenShift) {
    const Field annotations = metadata["annotations"];
    machine.set_skip(annotations.Has("cluster.x-k8s.io/skip-remediation") ||
                     annotations.Has(kPausedAnnotation));
  }
  NodeReference node;
  if (!machine.skip()) node = ReadTarget(reading.root(), api, context, machine);
  KVERDICT_RETURN_IF_ERROR(reading.status());
  return node;
}

bool HasStartupTimer(const core::Context& context, const v1::RemediationMachine& machine,
                     const NodeReference& node) {
  return node.name.empty() && !context.Skips(machine) && !context.Suspends(machine) &&
         context.policy.startup_timeout > absl::ZeroDuration();
}

absl::Status NodeConditions::Read(const Object& node, const core::Checks& checks,
                                  core::Conditions& conditions) {
  constexpr size_t kShortList = 32;
  Reading reading(node);
  const Field list = reading.root()["status"]["conditions"];
  if (list.json().children().size() <= std::max(kShortList, checks.size())) {
    AddMatched(list, checks, conditions);
    return reading.status();
  }
  const Positions& positions = PositionsIn(node);
  KVERDICT_RETURN_IF_ERROR(positions.readable);
  std::map<size_t, absl::string_view> watched;
  for (size_t i = 0; i < checks.size(); ++i) {
    const auto found = positions.first_of_type.find(checks.TypeAt(i));
    if (found != positions.first_of_type.end()) watched.emplace(found->second, found->first);
  }
  for (const auto& [position, type] : watched) {
    AddIfMatched(list.Item(position), type, checks, conditions);
  }
  return reading.status();
}

const NodeConditions::Positions& NodeConditions::PositionsIn(const Object& node) {
  const auto [entry, added] = positions_.try_emplace(&node);
  Positions& positions = entry->second;
  if (!added) return positions;
  Reading reading(node);
  size_t position = 0;
  for (const Field& condition : reading.root()["status"]["conditions"].Items()) {
    positions.first_of_type.try_emplace(condition["type"].String(), position++);
  }
  positions.readable = reading.status();
  return positions;
}

bool MirrorsNode(const Object& machine) {
  Reading reading(machine);
  return NodeReady(reading).present();
}

absl::Status ReadMirroredNodeCondition(const Object& machine, const core::Checks& checks,
                                       core::Conditions& conditions) {
  Reading reading(machine);
  AddIfMatched(NodeReady(reading), "Ready", checks, conditions);
  return reading.status();
}

}  // namespace kverdict::kube::remediation
