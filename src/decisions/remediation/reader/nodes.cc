#include "decisions/remediation/reader/nodes.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "decisions/remediation/reader/api.h"
#include "objects/field.h"
#include "values/errors.h"

namespace kverdict::kube::remediation {
namespace {

constexpr absl::string_view kClusterNamespaceKey = "cluster.x-k8s.io/cluster-namespace";
constexpr absl::string_view kNotGiven;

// A masked ID tells neither that two instances are the same nor that they differ.
absl::string_view Known(absl::string_view provider_id) {
  return IsMasked(provider_id) ? kNotGiven : provider_id;
}

absl::string_view ProviderId(const Object& object) {
  return Known(object.json["spec"]["providerID"].text());
}

bool IsAnonymous(const Object& node) { return node.name.empty() || IsMasked(node.name); }

template <typename Map>
typename Map::mapped_type ValueAt(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

ClusterNodes::Lookup Settle(const NodeMatch& match) {
  using Outcome = ClusterNodes::Outcome;
  if (match.ambiguous) return {Outcome::kAmbiguous};
  return {match.node == nullptr ? Outcome::kAbsent : Outcome::kFound, match.node};
}

}  // namespace

void NodeMatch::Add(const NodeMatch& other) {
  if (other.node == nullptr) return;
  ambiguous |= other.ambiguous || (node != nullptr && node != other.node);
  node = other.node;
}

NodeDirectory::NodeDirectory(Objects nodes) : nodes_(nodes) {
  by_name_.reserve(nodes.size());
  for (const Object* node : nodes) {
    if (IsAnonymous(*node)) {
      has_anonymous_node_ = true;
    } else {
      Add(*node);
    }
  }
}

const NodeDirectory::Instances& NodeDirectory::instances() const {
  if (instances_.has_value()) return *instances_;
  Instances& built = instances_.emplace();
  for (const Object* node : nodes_) built.Add(*node);
  return built;
}

void NodeDirectory::Instances::Add(const Object& node) {
  const std::string id = absl::AsciiStrToLower(ProviderId(node));
  if (!id.empty()) by_provider.try_emplace(id, &node);
  if (!IsAnonymous(node)) by_name_provider[{node.name, id}].Add({&node});
  const Json& annotations = node.json["metadata"]["annotations"];
  std::pair<Text, Text> machine(annotations[kClusterNamespaceKey].text(),
                                annotations["cluster.x-k8s.io/machine"].text());
  if (machine.second.empty()) {
    const std::pair<Text, Text> parts =
        absl::StrSplit(annotations["machine.openshift.io/machine"].text(), '/');
    machine = parts;
  }
  if (!machine.second.empty()) by_machine.try_emplace(machine, &node);
}

void NodeDirectory::Add(const Object& node) {
  Namesakes& namesakes = by_name_[node.name];
  namesakes.all.Add({&node});

  Reading reading(node);
  const Field annotations = reading.root()["metadata"]["annotations"];
  const Field cluster_field = annotations[kClusterNameKey];
  const Text cluster = cluster_field.String();
  const Text namespace_name = annotations[kClusterNamespaceKey].String();
  if (!cluster_field.present()) {
    const Text provider_id = Known(reading.root()["spec"]["providerID"].String());
    namesakes.unannotated.Add({&node});
    unannotated_by_name_provider_[{node.name, provider_id}].Add({&node});
  } else if (IsMasked(cluster) || IsMasked(namespace_name)) {
    namesakes.cluster_masked = true;
  } else if (!namespace_name.empty() || !annotations[kClusterNamespaceKey].present()) {
    by_name_cluster_namespace_[{node.name, cluster, namespace_name}].Add({&node});
    clusters_and_namespaces_.emplace(cluster, namespace_name);
  }
  namesakes.unreadable.Update(reading.status());
}

ClusterNodes::ClusterNodes(const NodeDirectory& directory,
                           const ::kverdict::remediation::Dialect& dialect,
                           absl::string_view cluster_name, absl::string_view namespace_name,
                           Objects machines)
    : directory_(directory),
      has_clusters_(dialect.has_clusters),
      cluster_name_(cluster_name),
      namespace_name_(namespace_name) {
  for (const Object* machine : machines) {
    const absl::string_view name = machine->json["status"]["nodeRef"]["name"].text();
    const NodeMatch claimed = Claimed(name, ProviderId(*machine));
    if (claimed.node == nullptr) continue;
    claimed_[name].Add(claimed);
    some_surely_belongs_ = some_surely_belongs_ || !MayBeNamesake(*claimed.node, *machine);
  }
  const auto annotated = [&](absl::string_view given_namespace) {
    return directory.clusters_and_namespaces_.contains(std::pair(cluster_name, given_namespace));
  };
  some_surely_belongs_ |= has_clusters_ && (annotated(namespace_name) || annotated(kNotGiven));
  some_belongs_ = some_surely_belongs_ || !claimed_.empty();
}

bool ClusterNodes::MayBeNamesake(const Object& node, const Object& machine) const {
  return has_clusters_ && !node.uid.empty() && node.json["spec"]["providerID"].text().empty() &&
         !machine.json["spec"]["providerID"].text().empty() &&
         node.json["metadata"]["annotations"][kClusterNameKey].text().empty();
}

absl::StatusOr<ClusterNodes::Lookup> ClusterNodes::Find(absl::string_view name,
                                                        absl::string_view provider_id) const {
  if (IsMasked(name)) return Lookup{Outcome::kMasked};
  const NodeDirectory::Namesakes namesakes = ValueAt(directory_.by_name_, name);
  if (!has_clusters_) {
    const NodeMatch own = Claimed(name, Known(provider_id));
    if (own.node == nullptr && namesakes.all.node != nullptr)
      return Lookup{Outcome::kOtherInstance};
    return Settle(own);
  }
  KVERDICT_RETURN_IF_ERROR(namesakes.unreadable);
  if (const NodeMatch annotated = Annotated(name); annotated.node != nullptr) {
    return Settle(annotated);
  }
  if (namesakes.cluster_masked) return Lookup{Outcome::kMasked};
  if (namesakes.unannotated.node != nullptr && Claimed(name, Known(provider_id)).node == nullptr) {
    return Lookup{Outcome::kOtherInstance};
  }
  return Settle(ValueAt(claimed_, name));
}

const Object* ClusterNodes::UnlinkedNodeOf(const Object& machine) const {
  const absl::string_view id = ProviderId(machine);
  const NodeDirectory::Instances& instances = directory_.instances();
  if (!id.empty()) return ValueAt(instances.by_provider, absl::AsciiStrToLower(id));
  const Object* node = ValueAt(instances.by_machine, {namespace_name_, machine.name});
  return node != nullptr ? node : ValueAt(instances.by_machine, {kNotGiven, machine.name});
}

NodeMatch ClusterNodes::Annotated(absl::string_view name) const {
  const auto& annotated = directory_.by_name_cluster_namespace_;
  NodeMatch match = ValueAt(annotated, {name, cluster_name_, kNotGiven});
  match.Add(ValueAt(annotated, {name, cluster_name_, namespace_name_}));
  return match;
}

// The Nodes that belong because a Machine with this provider ID names them.
NodeMatch ClusterNodes::Claimed(absl::string_view name, absl::string_view provider_id) const {
  if (!has_clusters_) {
    if (provider_id.empty()) return ValueAt(directory_.by_name_, name).all;
    const auto& by_name_provider = directory_.instances().by_name_provider;
    NodeMatch match = ValueAt(by_name_provider, {name, std::string()});
    match.Add(ValueAt(by_name_provider, {name, absl::AsciiStrToLower(provider_id)}));
    return match;
  }
  if (provider_id.empty()) return ValueAt(directory_.by_name_, name).unannotated;
  NodeMatch match = ValueAt(directory_.unannotated_by_name_provider_, {name, kNotGiven});
  match.Add(ValueAt(directory_.unannotated_by_name_provider_, {name, provider_id}));
  return match;
}

}  // namespace kverdict::kube::remediation
