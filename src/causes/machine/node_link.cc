#include "causes/machine/node_link.h"

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

using kube::Json;
using kube::Object;

constexpr absl::string_view kUninitialized = "node.cloudprovider.kubernetes.io/uninitialized";
constexpr size_t kShortestInstanceId = 6;

absl::string_view ProviderIdOf(const Object& object) {
  return TextOf(object.json["spec"]["providerID"]);
}

// Providers and kubelets differ in how they spell the rest. A short end, such as an index in a
// scale set, tells nothing.
absl::string_view InstanceOf(const Object& object) {
  const absl::string_view id = ProviderIdOf(object);
  const absl::string_view last = id.substr(id.rfind('/') + 1);
  return last.size() >= kShortestInstanceId ? last : absl::string_view();
}

std::string KeyOf(absl::string_view value) {
  return kube::IsMasked(value) ? "" : absl::AsciiStrToLower(Echo(value));
}

bool IsUninitialized(const Object& node) {
  return absl::c_any_of(FirstEntries(node.json["spec"]["taints"]),
                        [](const Json& taint) { return TextOf(taint["key"]) == kUninitialized; });
}

bool AwaitsNode(const Machine& machine) {
  switch (machine.answer->waiting_for()) {
    case v1::WAITING_FOR_INSTANCE:  // Some providers are ready only once the Node has its ID.
    case v1::WAITING_FOR_PROVIDER_ID:
    case v1::WAITING_FOR_NODE:
    case v1::WAITING_FOR_IGNITION:
    case v1::WAITING_FOR_NODE_REGISTRATION:
    case v1::WAITING_FOR_NODE_LINK:
      return NodeNameOf(*machine.object).empty();
    default:
      return false;
  }
}

struct Obstacle {
  std::string fact;
  std::string remedy;
};

Obstacle ObstacleBetween(const Machine& machine, const Object& node) {
  const absl::string_view wanted = ProviderIdOf(*machine.object);
  const absl::string_view given = ProviderIdOf(node);
  if (machine.answer->waiting_for() == v1::WAITING_FOR_NODE_LINK ||
      (given == wanted && !given.empty())) {
    return {"the controller has not linked the two", std::string(machine.behaviours().link_remedy)};
  }
  if (given.empty() && IsUninitialized(node)) {
    return {absl::StrCat("it has no provider ID, and still has the taint ", kUninitialized),
            "Install or repair the cloud controller manager, which sets the provider ID and "
            "removes the taint."};
  }
  if (given.empty()) {
    return {"it has no provider ID",
            "Start the kubelet with --cloud-provider=external and run a cloud controller manager, "
            "or give the kubelet --provider-id."};
  }
  if (wanted.empty()) {
    return {"the Machine has no provider ID yet",
            "Find out why the infrastructure provider does not record the instance's ID."};
  }
  return {absl::StrCat("its provider ID is ", Quoted(given), " and the Machine's ", Quoted(wanted)),
          "Make the kubelet or the cloud controller give the Machine's provider ID exactly. A "
          "Node's cannot be changed, so that Node must be deleted and register again."};
}

}  // namespace

void NodeLinks::IndexUnclaimedNodes() {
  indexed_ = true;
  // Those of other namespaces too, which the scene does not explain.
  absl::flat_hash_set<std::pair<absl::string_view, absl::string_view>> claimed;
  absl::flat_hash_set<absl::string_view> claimed_names;
  for (const remediation::Dialect* dialect : remediation::kDialects) {
    for (const Object* machine : scene_.index().All(MachineKindOf(*dialect))) {
      const absl::string_view name = NodeNameOf(*machine);
      claimed.emplace(name, ProviderIdOf(*machine));
      if (!dialect->has_clusters) claimed_names.insert(name);
    }
  }
  for (const Object* node : scene_.index().All(kNode)) {
    if (claimed_names.contains(node->name) || KeyOf(node->name).empty() ||
        claimed.contains(std::pair(node->name, ProviderIdOf(*node)))) {
      continue;
    }
    const auto add = [node](NodesBy& nodes, absl::string_view value) {
      const auto entry = nodes.try_emplace(KeyOf(value), node).first;
      if (entry->first.empty() || entry->second != node) entry->second = nullptr;
    };
    add(by_provider_id_, ProviderIdOf(*node));
    add(by_instance_, InstanceOf(*node));
    add(by_address_, node->name);
    for (const Json& entry : FirstEntries(node->json["status"]["addresses"])) {
      add(by_address_, TextOf(entry["address"]));
    }
  }
}

NodeLinks::Match NodeLinks::Find(const Object& machine) const {
  const auto find = [&machine](const NodesBy& nodes, absl::string_view value) -> const Object* {
    const auto found = nodes.find(KeyOf(value));
    if (found == nodes.end() || found->second == nullptr) return nullptr;
    const absl::string_view cluster =
        TextOf(found->second->json["metadata"]["annotations"]["cluster.x-k8s.io/cluster-name"]);
    const bool foreign = !cluster.empty() && cluster != TextOf(machine.json["spec"]["clusterName"]);
    return foreign ? nullptr : found->second;
  };
  if (const Object* node = find(by_provider_id_, ProviderIdOf(machine))) return {node, "instance"};
  if (const Object* node = find(by_instance_, InstanceOf(machine))) return {node, "instance"};
  for (const Json& entry : FirstEntries(machine.json["status"]["addresses"])) {
    const absl::string_view address = TextOf(entry["address"]);
    if (const Object* node = find(by_address_, address)) {
      return {node, absl::StrCat("address ", Echo(address))};
    }
  }
  return {find(by_address_, machine.name), "name"};
}

void NodeLinks::Explain(const Machine& machine) {
  if (!AwaitsNode(machine)) return;
  if (!indexed_) IndexUnclaimedNodes();
  const Match match = Find(*machine.object);
  if (match.node == nullptr) return;
  const Object& node = *match.node;
  // A mask may hide that the two are the same.
  if (kube::IsMasked(ProviderIdOf(node)) || kube::IsMasked(ProviderIdOf(*machine.object))) return;

  Obstacle obstacle = ObstacleBetween(machine, node);
  const std::optional<absl::Time> registered = TimeOf(node.json["metadata"]["creationTimestamp"]);
  if (registered && registered < TimeOf(machine.object->json["metadata"]["creationTimestamp"])) {
    obstacle.fact += ". It is older than the Machine, so an earlier host may have left it";
    obstacle.remedy = "If its host is gone, delete that Node, so that the new host can register.";
  }
  v1::Finding& finding =
      AddFinding(machine.findings(), rules::cause::kNodeUnlinked,
                 absl::StrCat(KindAndName(node), " has registered with the Machine's ", match.by,
                              ", but ", obstacle.fact, "."),
                 std::move(obstacle.remedy));
  const std::optional<absl::Time> since =
      std::max(registered, TimeOf(machine.object->json["metadata"]["creationTimestamp"]));
  if (since && scene_.now() - *since < kGrace) finding.set_severity(v1::SEVERITY_NOTE);
  kube::Relate(finding, node);
  Suggest(finding, WorkloadCommand(*machine.object, KubectlOn("describe", node)));
}

}  // namespace kverdict::causes
