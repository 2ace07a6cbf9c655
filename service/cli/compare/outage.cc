#include "cli/compare/outage.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "causes/drain/kinds.h"
#include "causes/quote.h"
#include "causes/scene.h"
#include "cli/compare/choices.h"
#include "library/internals.h"
#include "library/object_table.h"
#include "objects/field.h"
#include "objects/selector.h"
#include "values/errors.h"
#include "values/json_writer.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

using causes::TextOf;
using kube::Json;
using kube::Object;
using Names = std::set<std::string>;

constexpr absl::string_view kUnreachableTaint = "node.kubernetes.io/unreachable";
constexpr auto kNodeConditions =
    std::to_array<absl::string_view>({"Ready", "MemoryPressure", "DiskPressure", "PIDPressure"});
// Cluster API copies the first two from the Node. A control plane counts its quorum by the others.
constexpr auto kMachineConditions = std::to_array<absl::string_view>(
    {"NodeReady", "NodeHealthy", "EtcdMemberHealthy", "EtcdPodHealthy", "APIServerPodHealthy",
     "ControllerManagerPodHealthy", "SchedulerPodHealthy"});

// Merge patches, as one JSON array.
class Patches {
 public:
  explicit Patches(absl::Time time) : time_(TimeText(time)) { json_.BeginArray(); }

  void FailNode(const Object& node) {
    Begin(node).Key("spec").BeginObject().Key("taints").BeginArray();
    for (const Json& taint : node.json["spec"]["taints"].children()) {
      if (TextOf(taint["key"]) != kUnreachableTaint) Copy(taint);
    }
    for (const absl::string_view effect : {"NoSchedule", "NoExecute"}) {
      json_.BeginObject().Key("key").String(kUnreachableTaint).Key("effect").String(effect).End();
    }
    json_.End().End().Key("status").BeginObject();
    const bool has_ready = causes::ConditionOf(node, "Ready").present();
    Silence(node.json["status"], kNodeConditions);
    if (!has_ready) WriteUnknown("Ready");
    json_.End().End().End();
  }

  void FailMachine(const Object& machine) {
    if (!causes::DialectOfGroup(machine.group).machines.mirrors_node_conditions) return;
    const Json& status = machine.json["status"];
    Begin(machine).Key("status").BeginObject();
    Silence(status, kMachineConditions);
    json_.End();
    if (status.Find("v1beta2") != nullptr) {
      json_.Key("v1beta2").BeginObject();
      Silence(status["v1beta2"], kMachineConditions);
      json_.End().End();
    }
    json_.End().End();
  }

  void FailPod(const Object& pod) {
    Begin(pod).Key("status").BeginObject().Key("conditions").BeginArray();
    for (const Json& condition : pod.json["status"]["conditions"].children()) {
      if (TextOf(condition["type"]) != "Ready") Copy(condition);
    }
    json_.BeginObject().Key("type").String("Ready").Key("status").String("False").End();
    json_.End().End().End();
  }

  void Spend(const Object& budget, int64_t lost_pods) {
    const auto less = [&](absl::string_view key) {
      int32_t count = 0;
      if (!absl::SimpleAtoi(budget.json["status"][key].text(), &count)) return;
      json_.Key(key).Number(std::max<int64_t>(0, count - lost_pods));
    };
    Begin(budget).Key("status").BeginObject();
    less("currentHealthy");
    less("disruptionsAllowed");
    json_.End().End();
  }

  std::string Take() && { return std::move(json_).Take(); }

 private:
  JsonWriter& Begin(const Object& object) {
    json_.BeginObject().Key("apiVersion").String(object.api_version);
    json_.Key("kind").String(object.kind).Key("metadata").BeginObject();
    json_.Key("name").String(object.name);
    if (!object.namespace_name.empty()) json_.Key("namespace").String(object.namespace_name);
    if (!object.uid.empty()) json_.Key("uid").String(object.uid);
    return json_.End();
  }

  void Copy(const Json& value) {
    std::string text;
    value.AppendTo(text);
    json_.Raw(text);
  }

  void WriteUnknown(absl::string_view type) {
    json_.BeginObject().Key("type").String(type).Key("status").String("Unknown");
    json_.Key("reason").String("NodeStatusUnknown").Key("lastTransitionTime").String(time_).End();
  }

  // Leaves the list open. A condition that is Unknown already keeps its timer.
  void Silence(const Json& status, absl::Span<const absl::string_view> types) {
    json_.Key("conditions").BeginArray();
    for (const Json& condition : status["conditions"].children()) {
      const absl::string_view type = TextOf(condition["type"]);
      if (absl::c_linear_search(types, type) && TextOf(condition["status"]) != "Unknown") {
        WriteUnknown(type);
      } else {
        Copy(condition);
      }
    }
  }

  std::string time_;
  JsonWriter json_;
};

// What all the sets hold, and what of it has failed.
struct Survey {
  Names zones;
  Names nodes;
  std::map<std::string, Names> failed_by_zone;
  Names with_node;  // Machines of the failed zones, as are the next.
  Names without_node;
  bool pods_failed = false;
};

absl::string_view ZoneOfNode(const Object& node) {
  const Json& labels = node.json["metadata"]["labels"];
  const absl::string_view zone = TextOf(labels["topology.kubernetes.io/zone"]);
  return zone.empty() ? TextOf(labels["failure-domain.beta.kubernetes.io/zone"]) : zone;
}

absl::string_view ZoneOfMachine(const Object& machine) {
  const absl::string_view label = causes::DialectOfGroup(machine.group).machines.zone_label;
  if (!label.empty()) return TextOf(machine.json["metadata"]["labels"][label]);
  const absl::string_view zone = TextOf(machine.json["status"]["failureDomain"]);
  return zone.empty() ? TextOf(machine.json["spec"]["failureDomain"]) : zone;
}

// Nodes of different clusters may share a name, and then only the provider's ID tells.
const Object* NodeOf(const Object& machine, const kube::Index& index) {
  const kube::Objects named = index.Named(causes::kNode, "", causes::NodeNameOf(machine));
  const absl::string_view id = TextOf(machine.json["spec"]["providerID"]);
  for (const Object* node : named) {
    const absl::string_view its_id = TextOf(node->json["spec"]["providerID"]);
    const bool comparable = !id.empty() && !its_id.empty();
    if (comparable ? its_id == id : named.size() == 1) return node;
  }
  return nullptr;
}

// Returns whether any Pod was ready on those Nodes.
bool FailPods(const kube::Index& index, const absl::flat_hash_set<absl::string_view>& nodes,
              Patches& patches) {
  const auto says_ready = [](const Json& condition) {
    return TextOf(condition["type"]) == "Ready" && TextOf(condition["status"]) == "True";
  };
  std::map<absl::string_view, std::vector<const Object*>> lost;
  for (const Object* pod : index.All(causes::drain::kPod)) {
    if (!nodes.contains(TextOf(pod->json["spec"]["nodeName"])) || !kube::HasRealName(*pod) ||
        absl::c_none_of(pod->json["status"]["conditions"].children(), says_ready)) {
      continue;
    }
    patches.FailPod(*pod);
    // No budget counts a Pod that is being deleted.
    if (causes::TimeOf(pod->json["metadata"]["deletionTimestamp"]).has_value()) continue;
    lost[kube::NamespaceOrDefault(pod->namespace_name)].push_back(pod);
  }
  for (const auto& [namespace_name, pods] : lost) {
    kube::LabelIndex labelled(pods);
    for (const Object* budget : index.In(causes::drain::kBudget, namespace_name)) {
      kube::Reading reading(*budget);
      const kube::Field written = reading.root()["spec"]["selector"];
      const kube::Selector selector = kube::Selector::Read(written);
      if (!written.present() || !reading.ok() || !kube::HasRealName(*budget)) continue;
      const int64_t count = std::ssize(labelled.Select(selector));
      if (count > 0 && budget->json.Find("status") != nullptr) patches.Spend(*budget, count);
    }
  }
  return !lost.empty();
}

std::string PatchesFor(const Outage& outage, absl::Time time, const ObjectSet& objects,
                       Survey& survey) {
  const kube::Index index = ObjectSetInternals::IndexOf(objects);
  absl::flat_hash_set<const Object*> failed;
  const auto place = [&](const Object& node, absl::string_view zone) {
    if (zone.empty() || kube::IsMasked(zone)) return;
    survey.zones.emplace(zone);
    if (!absl::c_linear_search(outage.zones, zone)) return;
    failed.insert(&node);
    survey.failed_by_zone[std::string(zone)].emplace(node.name);
  };
  for (const Object* node : index.All(causes::kNode)) {
    survey.nodes.emplace(node->name);
    if (absl::c_linear_search(outage.nodes, node->name)) failed.insert(node);
    place(*node, ZoneOfNode(*node));
  }
  std::vector<std::pair<const Object*, const Object*>> machines;
  for (const kube::Kind& kind : causes::kMachineKinds) {
    for (const Object* machine : index.All(kind)) {
      const Object* node = NodeOf(*machine, index);
      const absl::string_view zone = ZoneOfMachine(*machine);
      if (absl::c_linear_search(outage.zones, zone)) {
        (node == nullptr ? survey.without_node : survey.with_node).insert(machine->Describe());
      }
      if (node == nullptr) continue;
      place(*node, zone);
      machines.emplace_back(machine, node);
    }
  }

  Patches patches(time);
  absl::flat_hash_set<absl::string_view> names;
  for (const Object* node : index.All(causes::kNode)) {
    if (!failed.contains(node)) continue;
    patches.FailNode(*node);
    names.insert(node->name);
  }
  for (const auto& [machine, node] : machines) {
    if (failed.contains(node) && kube::HasRealName(*machine)) patches.FailMachine(*machine);
  }
  if (FailPods(index, names, patches)) survey.pods_failed = true;
  return std::move(patches).Take();
}

std::string Some(const Names& names) {
  return NameSome(std::vector<absl::string_view>(names.begin(), names.end()));
}

}  // namespace

absl::Status SupposeOutage(const Outage& outage, absl::Time time, absl::Span<ObjectSet* const> sets,
                           report::Comparison& comparison) {
  if (outage.zones.empty() && outage.nodes.empty()) return absl::OkStatus();
  Survey survey;
  for (ObjectSet* objects : sets) {
    KVERDICT_RETURN_IF_ERROR(objects->Merge(PatchesFor(outage, time, *objects, survey)));
  }
  for (const std::string& zone : Names(outage.zones.begin(), outage.zones.end())) {
    if (!survey.zones.contains(zone)) {
      return InvalidField("--fail-zone", absl::StrCat("no Node in the input is in the zone ",
                                                      Quoted(zone), Choices(survey.zones)));
    }
    const Names& nodes = survey.failed_by_zone[zone];
    comparison.assumptions.push_back(absl::StrCat("Zone ", zone, " becomes unreachable, with ",
                                                  Counted(std::ssize(nodes), "Node"), ": ",
                                                  Some(nodes), "."));
  }
  for (const std::string& node : Names(outage.nodes.begin(), outage.nodes.end())) {
    if (!survey.nodes.contains(node)) {
      return InvalidField("--fail-node", absl::StrCat("the input has no Node ", Quoted(node),
                                                      Choices(survey.nodes)));
    }
    comparison.assumptions.push_back(absl::StrCat("Node ", node, " becomes unreachable."));
  }
  for (const std::string& machine : survey.with_node) survey.without_node.erase(machine);
  if (!survey.without_node.empty()) {
    comparison.caveats.push_back(absl::StrCat("The zone also has ", Some(survey.without_node),
                                              ". Without a Node in the input, a Machine is left "
                                              "as it is."));
  }
  if (survey.pods_failed) {
    comparison.caveats.emplace_back(
        "The Pods on those Nodes turn unready and stay there. Kubernetes may evict them and start "
        "others, and then a budget holds less than is shown.");
  }
  return absl::OkStatus();
}

}  // namespace kverdict::cli
