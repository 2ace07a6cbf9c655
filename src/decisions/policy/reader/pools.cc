#include "decisions/policy/reader/pools.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "decisions/policy/core/labels.h"
#include "values/text.h"

namespace kverdict::kube::policy {
namespace {

constexpr core::Size kOne = {1, 1};
constexpr core::Size kThree = {3, 3};

std::optional<core::Size> Between(const Json& smallest, const Json& largest) {
  core::Size size;
  const bool readable = absl::SimpleAtoi(smallest.text(), &size.smallest) &&
                        absl::SimpleAtoi(largest.text(), &size.largest);
  if (!readable || size.smallest < 0 || size.smallest > size.largest) return std::nullopt;
  return size;
}

// False if they may be more than it has added.
bool CopyLabels(const Json& holder, core::Labels& labels) {
  const Json& given = Walk(holder, "metadata.labels");
  if (given.type() != Json::Type::kObject) return !IsPresent(given);
  bool complete = true;
  for (const Json& label : given.children()) {
    labels[label.key()] = {label.is_container() ? core::kUnknownValue : label.text()};
    if (core::HasPlaceholder(label.key())) complete = false;
  }
  return complete;
}

absl::string_view GroupOf(const Json& reference) {
  const absl::string_view group = reference["apiGroup"].text();
  const absl::string_view api_version = reference["apiVersion"].text();
  return group.empty() ? api_version.substr(0, api_version.find('/')) : group;
}

class Autoscalers {
 public:
  explicit Autoscalers(const Index& index) {
    for (const Object* autoscaler : index.All(kAutoscaler)) {
      const Json& target = autoscaler->json["spec"]["scaleTargetRef"];
      if (core::Equal(target["kind"].text(), kOpenShiftSet.name) == core::Truth::kNo ||
          absl::StartsWith(target["apiVersion"].text(), kClusterApiGroup)) {
        continue;
      }
      const absl::string_view name = target["name"].text();
      by_target_.emplace(std::pair(NamespaceOf(*autoscaler), name), autoscaler);
      namespaces_[name].insert(core::PlaceholdersOf(NamespaceOf(*autoscaler)));
      names_.insert(core::PlaceholdersOf(name));
    }
  }

  void Resize(const Object& set, core::Pool& pool) const {
    if (const auto own = by_target_.find({NamespaceOf(set), set.name}); own != by_target_.end()) {
      const Json& spec = own->second->json["spec"];
      pool.size = Between(spec["minReplicas"], spec["maxReplicas"]);
      return;
    }
    const auto namesakes = namespaces_.find(set.name);
    if (MayHold(names_, set.name) ||
        (namesakes != namespaces_.end() && MayHold(namesakes->second, NamespaceOf(set)))) {
      pool.size.reset();
    }
  }

 private:
  // Whether a text with one of these placeholders could turn out to be `text`.
  static bool MayHold(const std::set<std::string>& placeholders, absl::string_view text) {
    return placeholders.size() > placeholders.count(core::PlaceholdersOf(text));
  }

  std::map<std::pair<absl::string_view, absl::string_view>, const Object*> by_target_;
  std::map<absl::string_view, std::set<std::string>> namespaces_;  // By their target's name.
  std::set<std::string> names_;
};

// Null if the object is left to its topology. The pointer lasts until the next pool is added.
core::Pool* AddPool(const Object& object, absl::string_view cluster,
                    absl::string_view template_path, Draft& draft) {
  const core::Scope scope = ScopeOf(object, cluster);
  if (scope.dialect->has_clusters && draft.IsGenerated(object, scope)) return nullptr;
  core::Pool& pool = draft.manifests.pools.emplace_back();
  pool.subject = draft.AddSubject(object, false);
  pool.name = absl::StrCat(Echo(object.kind), "/", Echo(object.name));
  pool.scope = scope;
  const Json& machine_template = Walk(object.json, template_path);
  pool.any_label = machine_template.type() != Json::Type::kObject;
  AddLabels(machine_template, pool);
  CopyLabels(object.json, pool.own_labels);
  return &pool;
}

std::optional<core::Size> WorkersIn(const Object& object) {
  AutoscalerAnnotations annotations;
  annotations.Add(object.json);
  return SizeOf(annotations, Walk(object.json, "spec.replicas"), kOne);
}

void ReadClusterApiWorkers(const Index& index, Draft& draft) {
  const auto add = [&draft](const Object& object) {
    return AddPool(object, object.json["spec"]["clusterName"].text(), "spec.template", draft);
  };
  for (const Object* object : index.All(kDeployment)) {
    if (core::Pool* pool = add(*object)) {
      core::LabelAsDeployment(object->name, *pool);
      pool->size = WorkersIn(*object);
      pool->surge = SurgeOf(StrategyOf(*object, object->json["spec"]));
    }
  }
  for (const Object* object : index.All(kMachineSet)) {
    const bool owned = std::ranges::any_of(
        ItemsOf(object->json["metadata"]["ownerReferences"]),
        [](const Json& owner) { return owner["kind"].text() == kDeployment.name; });
    if (core::Pool* pool = owned ? nullptr : add(*object)) {
      core::LabelAsMachineSet(object->name, *pool);
      pool->size = WorkersIn(*object);
    }
  }
  for (const Object* object : index.All(kMachinePool)) {
    if (core::Pool* pool = add(*object)) {
      core::LabelAsMachinePool(object->name, *pool);
      pool->needs_check = false;
    }
  }
}

void ReadControlPlanes(const Index& index, Draft& draft) {
  // By the namespace, kind and name of their control planes.
  std::map<std::tuple<absl::string_view, absl::string_view, absl::string_view>, absl::string_view>
      clusters;
  for (const Object* cluster : index.All(kCluster)) {
    const Json& reference = cluster->json["spec"]["controlPlaneRef"];
    clusters.emplace(
        std::tuple(NamespaceOf(*cluster), reference["kind"].text(), reference["name"].text()),
        cluster->name);
  }
  std::vector<Kind> kinds = ForeignControlPlanes(index);
  kinds.push_back(kKubeadm);
  for (const Kind& kind : kinds) {
    for (const Object* object : index.All(kind)) {
      const auto named = clusters.find({NamespaceOf(*object), object->kind, object->name});
      const absl::string_view cluster =
          named != clusters.end() ? named->second
                                  : object->json["metadata"]["labels"][core::kClusterLabel].text();
      core::Pool* pool = AddPool(*object, cluster, "spec.machineTemplate", draft);
      if (pool == nullptr) continue;
      core::LabelAsControlPlane(object->name, *pool);
      pool->control_plane = true;
      pool->kubeadm = kind.name == kKubeadm.name;
      pool->needs_check = pool->kubeadm;
      if (pool->kubeadm) pool->size = SizeOf({}, Walk(object->json, "spec.replicas"), kOne);
    }
  }
}

void ReadOpenShift(const Index& index, Draft& draft) {
  const Autoscalers autoscalers(index);
  for (const Object* object : index.All(kOpenShiftSet)) {
    if (core::Pool* pool = AddPool(*object, "", "spec.template", draft)) {
      core::LabelAsOpenShift(*pool);
      pool->size = WorkersIn(*object);
      autoscalers.Resize(*object, *pool);
    }
  }
  for (const Object* object : index.All(kOpenShiftMasters)) {
    if (core::Pool* pool =
            AddPool(*object, "", "spec.template.machines_v1beta1_machine_openshift_io", draft)) {
      core::LabelAsOpenShift(*pool);
      pool->control_plane = true;
      pool->size = SizeOf({}, Walk(object->json, "spec.replicas"), kThree);
    }
  }
}

}  // namespace

void ReadPools(const Index& index, Draft& draft) {
  ReadControlPlanes(index, draft);
  ReadClusterApiWorkers(index, draft);
  ReadOpenShift(index, draft);
}

std::vector<Kind> ForeignControlPlanes(const Index& index) {
  std::vector<Kind> kinds;
  std::set<absl::string_view> seen = {kKubeadm.name};
  for (const Object* cluster : index.All(kCluster)) {
    const Json& reference = cluster->json["spec"]["controlPlaneRef"];
    const absl::string_view kind = reference["kind"].text();
    if (GroupOf(reference) == kControlPlaneGroup && absl::EndsWith(kind, "ControlPlane") &&
        seen.insert(kind).second) {
      kinds.push_back({kControlPlaneGroup, kind});
    }
  }
  return kinds;
}

void AddLabels(const Json& holder, core::Pool& pool) {
  if (!CopyLabels(holder, pool.labels)) pool.any_label = true;
}

void AutoscalerAnnotations::Add(const Json& holder) {
  const Json& annotations = Walk(holder, "metadata.annotations");
  hidden = hidden || IsPlaceholder(annotations);
  for (const absl::string_view group : {kOpenShiftGroup, kClusterApiGroup}) {
    const std::string prefix = absl::StrCat(group, "/cluster-api-autoscaler-node-group-");
    if (const Json* found = annotations.Find(prefix + "min-size")) smallest = found;
    if (const Json* found = annotations.Find(prefix + "max-size")) largest = found;
  }
}

std::optional<core::Size> SizeOf(const AutoscalerAnnotations& annotations, const Json& replicas,
                                 std::optional<core::Size> fallback) {
  if (annotations.hidden) return std::nullopt;
  if (annotations.smallest != nullptr && annotations.largest != nullptr) {
    return Between(*annotations.smallest, *annotations.largest);
  }
  return IsPresent(replicas) ? Between(replicas, replicas) : fallback;
}

const Json& StrategyOf(const Object& owner, const Json& deployment) {
  return Walk(deployment, IsV1beta2(owner) ? "rollout.strategy" : "strategy");
}

std::optional<IntOrPercent> SurgeOf(const Json& strategy) {
  const Json& type = Walk(strategy, "type");
  if (IsPlaceholder(type) || type.text() == "OnDelete") return std::nullopt;
  const Json& surge = Walk(strategy, "rollingUpdate.maxSurge");
  const absl::StatusOr<IntOrPercent> parsed =
      ParseIntOrPercent(IsPresent(surge) ? surge.text() : "1");
  return parsed.ok() ? std::optional(*parsed) : std::nullopt;
}

}  // namespace kverdict::kube::policy
