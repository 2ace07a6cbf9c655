#include "decisions/policy/reader/topology.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/policy/core/labels.h"
#include "decisions/policy/reader/checks.h"
#include "decisions/policy/reader/pools.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::kube::policy {
namespace {

constexpr absl::string_view kControlPlane = "control-plane";
constexpr absl::string_view kDeployments = "machineDeployments";
constexpr absl::string_view kMachinePools = "machinePools";

absl::string_view CheckKey(bool v1beta2) { return v1beta2 ? "healthCheck" : "machineHealthCheck"; }
absl::string_view SwitchKey(bool v1beta2) { return v1beta2 ? "enabled" : "enable"; }

bool SetsAnything(const Json& json) {
  if (json.type() != Json::Type::kObject) return IsPresent(json);
  return std::ranges::any_of(json.children(), [](const Json& member) {
    return member.key() != SwitchKey(true) && member.key() != SwitchKey(false) &&
           SetsAnything(member);
  });
}

// The check that an entry of a Cluster or a class defines. Null if it defines none.
SharedSettings DefinitionIn(const Object& owner, const Json& entry, const std::string& path) {
  const bool v1beta2 = IsV1beta2(owner);
  const auto misspelt = [&owner](const std::string& parent, absl::string_view given,
                                 absl::string_view wanted) {
    return Invalid(absl::StrCat(parent, ".", given, ": ", Echo(owner.api_version),
                                " has no such field; write ", wanted, "."));
  };
  if (IsPresent(entry[CheckKey(!v1beta2)])) {
    return misspelt(path, CheckKey(!v1beta2), CheckKey(v1beta2));
  }
  const Json& check = Walk(entry, CheckKey(v1beta2));
  const std::string place = absl::StrCat(path, ".", CheckKey(v1beta2));
  if (IsPresent(check[SwitchKey(!v1beta2)])) {
    return misspelt(place, SwitchKey(!v1beta2), SwitchKey(v1beta2));
  }
  if (IsPlaceholder(check) || IsPlaceholder(check[SwitchKey(v1beta2)])) {
    return Unreadable(absl::StrCat("A placeholder hides whether ", place, " gives a check."));
  }
  return SetsAnything(check) ? ReadDefinition(owner, check, place) : nullptr;
}

SharedSettings LacksInfrastructure() {
  return Invalid(
      "The control plane has a check, but no Machines: its class lacks "
      "spec.controlPlane.machineInfrastructure.");
}

struct ClassEntry {
  const Json* json = nullptr;
  SharedSettings check;
};

struct Class {
  const Object* object = nullptr;
  std::string problem;  // With its version.
  ClassEntry control_plane;
  bool has_machines = false;  // In its control plane.
  // By their list and their `class`.
  std::map<std::pair<absl::string_view, absl::string_view>, ClassEntry> workers;
  bool hides_workers = false;  // A placeholder may stand for one.
  bool used = false;
};

Class ReadClass(const Object& object) {
  Class read;
  read.object = &object;
  read.problem = VersionProblem(object);
  const Json& control_plane = Walk(object.json, "spec.controlPlane");
  read.has_machines = IsPresent(Walk(control_plane, "machineInfrastructure"));
  read.control_plane = {&control_plane, DefinitionIn(object, control_plane, "spec.controlPlane")};
  if (read.control_plane.check && !read.has_machines) {
    read.control_plane.check = LacksInfrastructure();
  }
  for (const absl::string_view list : {kDeployments, kMachinePools}) {
    const std::string path = absl::StrCat("spec.workers.", list);
    const Json& entries = Walk(object.json, path);
    if (IsPlaceholder(entries)) read.hides_workers = true;
    size_t position = 0;
    for (const Json& entry : ItemsOf(entries)) {
      const Json& name = Walk(entry, "class");
      if (IsPlaceholder(name)) read.hides_workers = true;
      read.workers[{list, name.text()}] = {
          &entry, DefinitionIn(object, entry, absl::StrCat(path, "[", position++, "]"))};
    }
  }
  return read;
}

bool HasKubeadm(const Class& of) {
  const Json& entry = *of.control_plane.json;
  return entry[IsV1beta2(*of.object) ? "templateRef" : "ref"]["kind"].text() ==
         kKubeadmTemplate.name;
}

void AddClassChecks(const Class& of, Draft& draft) {
  std::optional<size_t> subject;
  const auto add = [&](absl::string_view name, const ClassEntry& entry) {
    if (!entry.check) return;
    if (!subject) subject = draft.AddSubject(*of.object, true);
    core::Check& check = draft.manifests.checks.emplace_back();
    check.subject = *subject;
    check.prefix = absl::StrCat("For ", Echo(name), ": ");
    check.scope = ScopeOf(*of.object, "");
    check.settings = of.problem.empty() ? entry.check : Invalid(of.problem);
    check.settings_only = of.used;
    if (of.used) return;
    check.pool = draft.manifests.pools.size();
    core::Pool& pool = draft.manifests.pools.emplace_back();
    pool.subject = *subject;
    pool.name = std::string(Echo(name));
    pool.control_plane = &entry == &of.control_plane;
    pool.of_class = true;
  };
  add(kControlPlane, of.control_plane);
  for (const auto& [key, entry] : of.workers) add(key.second, entry);
}

// The pools and checks of one Cluster.
class Topology {
 public:
  // `of` is null if the class is missing.
  Topology(const Index& index, const Object& cluster, const Class* of, Draft& draft)
      : index_(index),
        cluster_(cluster),
        class_(of),
        draft_(draft),
        scope_(ScopeOf(cluster, cluster.name)),
        subject_(draft.AddSubject(cluster, true)) {}

  void Read(absl::string_view class_name) {
    if (std::string problem = VersionProblem(cluster_); !problem.empty()) {
      AddCheck(Invalid(std::move(problem)));
      AddUnknownPool();
      return;
    }
    ReadControlPlane(Walk(cluster_.json, "spec.topology.controlPlane"));
    for (const absl::string_view list : {kDeployments, kMachinePools}) {
      const std::string path = absl::StrCat("spec.topology.workers.", list);
      const Json& entries = Walk(cluster_.json, path);
      if (IsPlaceholder(entries)) {
        AddCheck(Unreadable(absl::StrCat("A placeholder hides ", path, ".")));
        AddUnknownPool();
      }
      size_t position = 0;
      for (const Json& entry : ItemsOf(entries)) {
        if (Interrupted()) return;
        ReadWorkers(list, entry, absl::StrCat(path, "[", position++, "]"));
      }
    }
    if (unknown_checks_.empty()) return;
    AddCheck(Unreadable(absl::StrCat(
        "The checks of ", NameSome(unknown_checks_), " are unknown, as the manifests do not show ",
        class_ != nullptr ? "their entries in " : "", "ClusterClass ", Quoted(class_name), ".")));
  }

 private:
  // One that watches nothing, until it is given a pool.
  core::Check& AddCheck(SharedSettings settings) {
    core::Check& check = draft_.manifests.checks.emplace_back();
    check.subject = subject_;
    check.scope = scope_;
    check.settings = std::move(settings);
    check.settings_only = true;
    return check;
  }

  core::Pool& AddPool(absl::string_view name) {
    core::Pool& pool = draft_.manifests.pools.emplace_back();
    pool.subject = subject_;
    pool.name = std::string(Echo(name));
    pool.scope = scope_;
    return pool;
  }

  void AddUnknownPool() {
    core::Pool& pool = AddPool("workers");
    pool.any_label = true;
    pool.needs_check = false;
  }

  // Gives the last pool its check. `inherited` is null if its entry in the class is unknown.
  void ChooseCheck(absl::string_view name, const Json& entry, const std::string& path,
                   const ClassEntry* inherited, const SharedSettings& refusal) {
    core::Pool& pool = draft_.manifests.pools.back();
    const bool v1beta2 = IsV1beta2(cluster_);
    const Json& enabled = entry[CheckKey(v1beta2)][SwitchKey(v1beta2)];
    const auto bad_switch = [&](absl::string_view problem) {
      return Invalid(absl::StrCat(path, ".", CheckKey(v1beta2), ".", SwitchKey(v1beta2), problem));
    };
    SharedSettings own = refusal ? refusal : DefinitionIn(cluster_, entry, path);
    const SharedSettings of_class = inherited != nullptr ? inherited->check : nullptr;
    if (enabled.type() != Json::Type::kBool) {
      if (IsPresent(enabled) && !IsPlaceholder(enabled)) own = bad_switch(": write true or false.");
    } else if (enabled.text() == "false") {
      pool.needs_check = false;
      if (!own || own->invalid.empty()) return;
    } else if (!own && !of_class && inherited != nullptr) {
      own = bad_switch(": it is true, but neither the Cluster nor its class defines a check.");
    }
    if (!own && inherited == nullptr) {
      pool.needs_check = false;
      unknown_checks_.push_back(name);
    }
    if (!own && !of_class) return;

    core::Check& check = AddCheck(own ? own : of_class);
    check.name = absl::StrCat("the check in the topology of Cluster/", Echo(cluster_.name));
    check.prefix = absl::StrCat("For ", pool.name, own ? ": " : ", from its class: ");
    check.pool = draft_.manifests.pools.size() - 1;
    check.settings_only = false;
    check.class_missing = inherited == nullptr;
    check.replaces_conditions = own && of_class && !of_class->conditions.empty();
  }

  void AddTemplateLabels(const Class& of, core::Pool& pool) const {
    const Object& object = *of.object;
    const Json& reference = (*of.control_plane.json)[IsV1beta2(object) ? "templateRef" : "ref"];
    // Other providers' templates are not read.
    if (!pool.kubeadm) {
      pool.any_label = true;
    } else if (const Object* given =
                   index_.Find(kKubeadmTemplate, object.namespace_name, reference["name"].text())) {
      AddLabels(Walk(given->json, "spec.template.spec.machineTemplate"), pool);
    }
  }

  void ReadControlPlane(const Json& entry) {
    const std::string path = "spec.topology.controlPlane";
    if (class_ != nullptr && !class_->has_machines) {
      const bool v1beta2 = IsV1beta2(cluster_);
      const absl::string_view enabled = entry[CheckKey(v1beta2)][SwitchKey(v1beta2)].text();
      if (enabled == "true" || SetsAnything(entry[CheckKey(v1beta2)])) {
        AddCheck(LacksInfrastructure());
      }
      return;
    }
    core::Pool& pool = AddPool(kControlPlane);
    pool.control_plane = true;
    pool.any_label = class_ == nullptr;
    if (class_ != nullptr) {
      pool.kubeadm = HasKubeadm(*class_);
      AddTemplateLabels(*class_, pool);
      AddLabels(*class_->control_plane.json, pool);
    }
    AddLabels(entry, pool);
    pool.labels[core::kOwnedLabel] = {""};
    core::LabelAsControlPlane(core::kUnknownValue, pool);
    pool.size = SizeOf({}, entry["replicas"], std::nullopt);
    ChooseCheck(kControlPlane, entry, path, class_ != nullptr ? &class_->control_plane : nullptr,
                nullptr);
  }

  // Null if it is not given. Sets `refusal` if the class surely lacks it.
  const ClassEntry* ClassEntryOf(absl::string_view list, const Json& entry, const std::string& path,
                                 SharedSettings& refusal) const {
    if (class_ == nullptr) return nullptr;
    const Json& name = Walk(entry, "class");
    const auto found = class_->workers.find({list, name.text()});
    if (found != class_->workers.end()) return &found->second;
    if (!class_->hides_workers && !IsPlaceholder(name)) {
      refusal = Invalid(absl::StrCat(path, ".class: ", class_->object->Describe(), " has no ",
                                     Quoted(name.text()), " in spec.workers.", list, "."));
    }
    return nullptr;
  }

  void ReadWorkers(absl::string_view list, const Json& entry, const std::string& path) {
    SharedSettings refusal;
    const ClassEntry* inherited = ClassEntryOf(list, entry, path, refusal);
    const absl::string_view name = Walk(entry, "name").text();
    core::Pool& pool = AddPool(name.empty() ? absl::string_view(path) : name);
    pool.any_label = inherited == nullptr;
    AutoscalerAnnotations annotations;
    if (inherited != nullptr) {
      const Json& holder =
          IsV1beta2(*class_->object) ? *inherited->json : Walk(*inherited->json, "template");
      AddLabels(holder, pool);
      annotations.Add(holder);
    }
    AddLabels(entry, pool);
    annotations.Add(entry);
    pool.labels[core::kOwnedLabel] = {""};
    if (list == kMachinePools) {
      pool.labels["topology.cluster.x-k8s.io/pool-name"] = {name};
      core::LabelAsMachinePool(core::kUnknownValue, pool);
      pool.needs_check = false;
      // A class seldom has checks for these, so its absence is no gap.
      if (inherited == nullptr && !refusal && !DefinitionIn(cluster_, entry, path)) return;
    } else {
      pool.labels["topology.cluster.x-k8s.io/deployment-name"] = {name};
      core::LabelAsDeployment(core::kUnknownValue, pool);
      const Json& replicas = entry["replicas"];
      pool.size = SizeOf(annotations, replicas, std::nullopt);
      if (const Json& strategy = StrategyOf(cluster_, entry); IsPresent(strategy)) {
        pool.surge = SurgeOf(strategy);
      } else if (inherited != nullptr) {
        pool.surge = SurgeOf(StrategyOf(*class_->object, *inherited->json));
      }
      if (IsPresent(replicas) && !IsPlaceholder(replicas) &&
          (annotations.smallest != nullptr || annotations.largest != nullptr)) {
        refusal = Invalid(absl::StrCat(
            path, ".replicas: must not be set together with the autoscaler's annotations."));
      }
    }
    ChooseCheck(name, entry, path, inherited, refusal);
  }

  const Index& index_;
  const Object& cluster_;
  const Class* class_;
  Draft& draft_;
  core::Scope scope_;
  size_t subject_;
  std::vector<absl::string_view> unknown_checks_;  // By their pools.
};

}  // namespace

void ReadTopologies(const Index& index, Draft& draft) {
  // By their namespaces, as written, and names.
  std::map<std::pair<absl::string_view, absl::string_view>, Class> classes;
  for (const Object* object : index.All(kClusterClass)) {
    classes[{object->namespace_name, object->name}] = ReadClass(*object);
  }
  for (const Object* cluster : index.All(kCluster)) {
    const core::Scope scope = ScopeOf(*cluster, cluster->name);
    draft.manifests.clusters.insert(scope);
    const Json& topology = cluster->json["spec"]["topology"];
    if (!SetsAnything(topology)) continue;
    draft.topologies.insert(scope);
    const bool v1beta2 = IsV1beta2(*cluster);
    const absl::string_view name = Walk(topology, v1beta2 ? "classRef.name" : "class").text();
    const absl::string_view place =
        Walk(topology, v1beta2 ? "classRef.namespace" : "classNamespace").text();
    auto found = classes.find({place.empty() ? cluster->namespace_name : place, name});
    if (found == classes.end()) found = classes.find({"", name});
    Class* of = found != classes.end() && found->second.problem.empty() ? &found->second : nullptr;
    if (of != nullptr) of->used = true;
    Topology(index, *cluster, of, draft).Read(name);
  }
  for (const auto& [key, each] : classes) AddClassChecks(each, draft);
}

}  // namespace kverdict::kube::policy
