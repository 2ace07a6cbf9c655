#include "decisions/remediation/reader/scope.h"

#include "decisions/remediation/reader/api.h"
#include "objects/field.h"

namespace kverdict::kube::remediation {

Scope::Scope(const Index& index, const NodeDirectory& nodes, NodeConditions& node_conditions,
             absl::string_view group, absl::string_view namespace_name)
    : index_(index),
      directory_(nodes),
      node_conditions_(node_conditions),
      group_(group),
      namespace_name_(NamespaceOrDefault(namespace_name)),
      machines_(index.In(MachineKind(group), namespace_name)) {
  for (const Object* machine : index.In(MachineKind(group), namespace_name)) {
    if (machine->json["metadata"]["labels"].type() == Json::Type::kObject) continue;
    Reading reading(*machine);
    if (reading.root()["metadata"]["labels"].IsObject() || reading.ok()) continue;
    const absl::string_view cluster_name =
        DialectOf(group).rules().has_clusters ? machine->json["spec"]["clusterName"].text() : "";
    unreadable_labels_.try_emplace(cluster_name, reading.status());
  }
}

const absl::StatusOr<Cluster>* Scope::ClusterOf(const HealthCheck& check) {
  auto known = clusters_.find(check.cluster_name);
  if (known == clusters_.end()) {
    const Object* cluster = index_.Find(kCluster, namespace_name_, check.cluster_name);
    if (cluster == nullptr) return nullptr;
    known = clusters_.try_emplace(check.cluster_name, ReadCluster(*cluster)).first;
  }
  return &known->second;
}

const ClusterNodes& Scope::NodesOf(const HealthCheck& check) {
  if (const auto known = nodes_.find(check.cluster_name); known != nodes_.end()) {
    return known->second;
  }
  Selector whole_cluster;
  if (check.dialect().has_clusters) whole_cluster.Require(kClusterNameKey, check.cluster_name);
  return nodes_
      .try_emplace(check.cluster_name, directory_, check.dialect(), check.cluster_name,
                   namespace_name_, machines_.Select(whole_cluster))
      .first->second;
}

absl::StatusOr<std::vector<const Object*>> Scope::MachinesOf(const HealthCheck& check) const {
  for (const absl::string_view cluster_name : {check.cluster_name, absl::string_view()}) {
    const auto unreadable = unreadable_labels_.find(cluster_name);
    if (unreadable != unreadable_labels_.end()) return unreadable->second;
  }
  return machines_.Select(check.selector);
}

Objects Scope::WatchersOf(const Object& machine) {
  if (!watchers_) watchers_ = FindWatchers();
  const auto found = watchers_->find(&machine);
  return found == watchers_->end() ? Objects() : Objects(found->second);
}

Scope::Watchers Scope::FindWatchers() const {
  constexpr size_t kEnough = kNamedWatchers + 2;
  Watchers watchers;
  const Objects all = index_.In(MachineKind(group_), namespace_name_);
  std::vector<const Object*> wanting(all.begin(), all.end());
  std::optional<LabelIndex> narrowed;
  size_t needless_matches = 0;
  for (const Object* object : index_.In(HealthCheckKind(group_), namespace_name_)) {
    const absl::StatusOr<HealthCheck> check = ReadHealthCheck(*object);
    if (!check.ok() || check->request.paused() || check->selector.masked()) continue;
    for (const Object* machine : (narrowed ? *narrowed : machines_).Select(check->selector)) {
      if (auto& of_machine = watchers[machine]; of_machine.size() < kEnough) {
        of_machine.push_back(object);
      } else {
        ++needless_matches;
      }
    }
    // Machines with enough watchers drop out, or checks that all select them would multiply.
    if (needless_matches > wanting.size()) {
      std::erase_if(wanting, [&](const Object* each) { return watchers[each].size() == kEnough; });
      narrowed.emplace(wanting);
      needless_matches = 0;
    }
  }
  return watchers;
}

}  // namespace kverdict::kube::remediation
