#include "causes/scene.h"

#include <deque>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/part.h"
#include "causes/quote.h"
#include "causes/watches.h"
#include "decisions/phase/reader/reader.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "decisions/remediation/reader/nodes.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

using kube::Json;
using kube::NamespaceOrDefault;
using kube::Object;
using kube::remediation::ClusterNodes;

// API group, namespace and name. OpenShift's clusters have no name.
using ClusterId = std::tuple<absl::string_view, absl::string_view, absl::string_view>;

absl::string_view ClusterNameOf(const Object& machine) {
  return machine.group == kClusterApiMachine.group ? TextOf(machine.json["spec"]["clusterName"])
                                                   : absl::string_view();
}

ClusterId ClusterIdOf(const Object& machine) {
  return {machine.group, NamespaceOrDefault(machine.namespace_name), ClusterNameOf(machine)};
}

// A health check that selects nothing is explained by the Machines that it misses.
bool TurnsOnMachines(const v1::DecisionResult& result) {
  return result.has_machine_phase() ||
         (result.has_remediation() && !result.remediation().paused() &&
          result.remediation().machines().empty());
}

Namespaces NamespacesToExplain(const kube::Index& index, absl::Span<const Selected> selected,
                               WantsFurther wants_further) {
  Namespaces namespaces;
  for (const Selected& subject : selected) {
    if (subject.object == nullptr || !TurnsOnMachines(*subject.result)) continue;
    namespaces.insert(NamespaceOrDefault(subject.object->namespace_name));
  }
  for (const Part& part : Parts()) {
    for (const kube::Kind& kind : part.subject_kinds) {
      for (const Object* object : index.All(kind)) {
        if (wants_further(*object)) namespaces.insert(NamespaceOrDefault(object->namespace_name));
      }
    }
  }
  return namespaces;
}

}  // namespace

struct Scene::Lookups {
  void AddMachines(const kube::Dump& dump, absl::Span<const Selected> selected,
                   const Namespaces& namespaces) {
    absl::flat_hash_map<const Object*, v1::DecisionResult*> decided;
    for (const Selected& subject : selected) {
      if (subject.result->decision() != v1::DECISION_MACHINE_PHASE) continue;
      decided.emplace(subject.object, subject.result);
    }
    const auto visit = [&](const kube::SubjectId& id, const kube::DecideSubject& decide) {
      if (!namespaces.contains(NamespaceOrDefault(id.namespace_name)) || Interrupted()) return;
      by_cluster[ClusterIdOf(*id.object)].push_back(id.object);
      const auto found = decided.find(id.object);
      v1::DecisionResult& result = found != decided.end() ? *found->second : hidden.emplace_back();
      if (found == decided.end() && !decide(result).ok()) return;
      if (!result.has_machine_phase()) return;
      positions.emplace(id.object, machines.size());
      machines.push_back({id.object, result.mutable_machine_phase()});
    };
    static const auto kDecideAll = kube::PhaseReader().decide_all;
    kDecideAll({dump.index, dump.now, dump.nodes_complete, dump.options, visit});
  }

  std::deque<v1::DecisionResult> hidden;
  std::vector<Machine> machines;
  absl::flat_hash_map<const Object*, size_t> positions;
  absl::flat_hash_map<ClusterId, std::vector<const Object*>> by_cluster;
  std::optional<Watches> watches;
  std::optional<kube::remediation::NodeDirectory> directory;
  absl::node_hash_map<ClusterId, ClusterNodes> nodes;
};

v1::Finding* Machine::Find(absl::string_view prefix) const {
  for (v1::Finding& finding : findings()) {
    if (absl::StartsWith(finding.rule(), prefix)) return &finding;
  }
  return nullptr;
}

Scene::Scene(const kube::Dump& dump, absl::Span<const Selected> selected,
             WantsFurther wants_further)
    : dump_(dump),
      selected_(selected),
      wants_further_(wants_further),
      lookups_(std::make_unique<Lookups>()) {
  const Namespaces namespaces = NamespacesToExplain(dump.index, selected, wants_further);
  if (namespaces.empty()) return;
  lookups_->AddMachines(dump, selected, namespaces);
  if (machines().empty()) return;
  lookups_->watches.emplace(dump, selected, namespaces, machines().size());
}

Scene::~Scene() = default;

absl::Span<const Machine> Scene::machines() const { return lookups_->machines; }

const Machine* Scene::MachineOf(const Object& object) const {
  const auto found = lookups_->positions.find(&object);
  return found == lookups_->positions.end() ? nullptr : &lookups_->machines[found->second];
}

absl::Span<const Watch> Scene::WatchesOf(const Object& machine) const {
  const std::optional<Watches>& watches = lookups_->watches;
  return watches ? watches->Of(machine) : absl::Span<const Watch>();
}

bool Scene::KnowsAllWatchesOf(const Object& machine) const {
  const std::optional<Watches>& watches = lookups_->watches;
  return watches && watches->AreAllKnown(machine);
}

bool Scene::HasAction(const Object& machine, v1::RemediationAction action) const {
  return absl::c_any_of(WatchesOf(machine), [action](const Watch& watch) {
    return watch.verdict != nullptr && watch.verdict->action() == action;
  });
}

NodeOfMachine Scene::NodeOf(const Object& machine) {
  using State = NodeOfMachine::State;
  const absl::string_view name = NodeNameOf(machine);
  if (name.empty()) return {};

  auto& directory = lookups_->directory;
  if (!directory) directory.emplace(index().All(kNode));
  const ClusterId cluster = ClusterIdOf(machine);
  const remediation::Dialect& dialect = DialectOfGroup(machine.group);
  const ClusterNodes& nodes = lookups_->nodes
                                  .try_emplace(cluster, *directory, dialect, std::get<2>(cluster),
                                               std::get<1>(cluster), lookups_->by_cluster[cluster])
                                  .first->second;
  const auto lookup = nodes.Find(name, TextOf(machine.json["spec"]["providerID"]));
  if (lookup.ok() && lookup->node != nullptr) return {State::kFound, name, lookup->node};
  if (!lookup.ok() || lookup->outcome != ClusterNodes::Outcome::kAbsent) {
    return {State::kUnobserved, name};
  }
  const absl::string_view reason = ConditionOf(machine, "NodeHealthy").reason;
  const bool gone = reason == "NodeDeleted" || reason == "NodeNotFound" ||
                    (dump_.nodes_complete && nodes.CanBeComplete());
  return {gone ? State::kGone : State::kUnobserved, name};
}

const Object* Scene::ClusterOf(const Object& machine) const {
  return index().Find(kCluster, machine.namespace_name, ClusterNameOf(machine));
}

v1::Command WorkloadCommand(const Object& machine, std::string line) {
  if (!DialectOfGroup(machine.group).has_clusters) return MakeCommand(std::move(line));
  return MakeCommand(std::move(line), v1::TARGET_CLUSTER_WORKLOAD, ClusterNameOf(machine));
}

std::string KubectlOn(absl::string_view verb, const Object& object) {
  // kubectl takes a kind for its resource, which spares guessing the plural.
  const std::string type = absl::StrCat(absl::AsciiStrToLower(Echo(object.kind)),
                                        object.group.empty() ? "" : ".", Echo(object.group));
  // In this form not even a name that starts with a dash is a flag.
  std::string line =
      absl::StrCat("kubectl ", verb, " ", ShellWord(absl::StrCat(type, "/", Echo(object.name))));
  if (!object.namespace_name.empty()) {
    absl::StrAppend(&line, " -n ", ShellWord(Echo(object.namespace_name)));
  }
  return line;
}

absl::string_view NodeNameOf(const Object& machine) {
  const Json& status = machine.json["status"];
  if (machine.group != "machine.sapcloud.io") return TextOf(status["nodeRef"]["name"]);
  const absl::string_view label = TextOf(machine.json["metadata"]["labels"]["node"]);
  return label.empty() ? TextOf(status["node"]) : label;
}

std::string KindAndName(const Object& object) {
  return absl::StrCat(Echo(object.kind), "/", Echo(object.name));
}

const Json& ControllerOf(const Object& object) {
  static const Json kNone;
  for (const Json& owner : FirstEntries(object.json["metadata"]["ownerReferences"])) {
    const Json& controller = owner["controller"];
    if (controller.type() == Json::Type::kBool && controller.text() == "true") return owner;
  }
  return kNone;
}

absl::string_view GroupOf(const Json& reference) {
  const absl::string_view api_version = TextOf(reference["apiVersion"]);
  const size_t slash = api_version.find('/');
  return slash == absl::string_view::npos ? TextOf(reference["apiGroup"])
                                          : api_version.substr(0, slash);
}

}  // namespace kverdict::causes
