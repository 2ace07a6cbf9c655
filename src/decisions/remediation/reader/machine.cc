#include "decisions/remediation/reader/machine.h"

#include <algorithm>
#include <map>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "decisions/remediation/reader/api.h"
#include "objects/field.h"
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

Field NodeReady(Reading& machine) {
  const Field status = machine.root()["status"];
  const Field current =
      ConditionOf(DialectOf(machine.object().group).WatchedStatus(machine), "NodeReady");
  return current.present() ? current : ConditionOf(status, "NodeReady");
}

// A selector takes any label's text, so this is where one of another type is refused.
void RequireStringLabels(const Field& labels) {
  for (const Json& label : labels.json().children()) {
    if (label.type() != Json::Type::kString) labels[label.key()].String();
  }
}

bool IsOwned(const Field& metadata, const DialectReader& dialect) {
  return absl::c_any_of(metadata["ownerReferences"].Items(), [&](const Field& owner) {
    return owner["controller"].Bool() && dialect.Replaces(owner);
  });
}

NodeReference ReadTarget(Reading& reading, const DialectReader& dialect,
                         const core::Context& context, v1::RemediationMachine& machine) {
  const Field root = reading.root();
  const Field metadata = root["metadata"];
  const Field status = root["status"];
  machine.set_deleting(!metadata["deletionTimestamp"].String().empty());
  machine.set_owned(IsOwned(metadata, dialect));
  NodeReference node;
  dialect.ReadState(reading, machine, node);
  node.provider_id = root["spec"]["providerID"].String();
  if (context.NodesReadable()) node.name = status["nodeRef"]["name"].String();
  if (HasStartupTimer(context, machine, node)) dialect.ReadStartupTimes(root, machine);
  if (!context.policy.machine_checks.empty() && !context.Suspends(machine)) {
    AddMatched(dialect.WatchedStatus(reading)["conditions"], context.policy.machine_checks,
               *machine.mutable_conditions());
  }
  return node;
}

}  // namespace

absl::StatusOr<NodeReference> ReadMachine(const Object& object, const core::Context& context,
                                          v1::RemediationMachine& machine) {
  Reading reading(object);
  const DialectReader& dialect = DialectOf(object.group);
  dialect.RequireVersion(reading);
  const Field metadata = reading.root()["metadata"];
  if (object.name.empty()) metadata["name"].Fail("required; export the Machine from its cluster");
  RequireStringLabels(metadata["labels"]);

  // No real name is cut, and another would be copied into the answer of every health check.
  machine.set_name(std::string(Echo(object.name)));
  machine.set_node_state(v1::NODE_STATE_NOT_JOINED);
  machine.set_skip(dialect.IsExempt(metadata));
  NodeReference node;
  if (!machine.skip()) node = ReadTarget(reading, dialect, context, machine);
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
