// What the parts of the reader share. They read leniently: what is not readable is unknown.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "decisions/policy/core/facts.h"
#include "objects/health_check/names.h"
#include "objects/index.h"
#include "objects/object.h"

namespace kverdict::kube::policy {

namespace core = ::kverdict::policy;
using remediation::kClusterApiGroup;
using remediation::kOpenShiftGroup;

inline constexpr absl::string_view kControlPlaneGroup = "controlplane.cluster.x-k8s.io";

inline constexpr Kind kCluster = {kClusterApiGroup, "Cluster", "clusters"};
inline constexpr Kind kClusterClass = {kClusterApiGroup, "ClusterClass", "clusterclasses"};
inline constexpr Kind kDeployment = {kClusterApiGroup, "MachineDeployment", "machinedeployments"};
inline constexpr Kind kMachineSet = {kClusterApiGroup, "MachineSet", "machinesets"};
inline constexpr Kind kMachinePool = {kClusterApiGroup, "MachinePool", "machinepools"};
inline constexpr Kind kKubeadm = {kControlPlaneGroup, "KubeadmControlPlane",
                                  "kubeadmcontrolplanes"};
inline constexpr Kind kKubeadmTemplate = {kControlPlaneGroup, "KubeadmControlPlaneTemplate",
                                          "kubeadmcontrolplanetemplates"};
inline constexpr Kind kOpenShiftSet = {kOpenShiftGroup, "MachineSet", "machinesets"};
inline constexpr Kind kOpenShiftMasters = {kOpenShiftGroup, "ControlPlaneMachineSet",
                                           "controlplanemachinesets"};
inline constexpr Kind kAutoscaler = {"autoscaling.openshift.io", "MachineAutoscaler",
                                     "machineautoscalers"};

inline bool IsPresent(const Json& json) { return json.type() != Json::Type::kNull; }
inline bool IsPlaceholder(const Json& json) { return core::HasPlaceholder(json.text()); }
inline bool IsV1beta2(const Object& object) { return object.version == "v1beta2"; }

// The value at a path with dots, or the placeholder that stands in the way.
inline const Json& Walk(const Json& from, absl::string_view path) {
  const Json* json = &from;
  for (const absl::string_view key : absl::StrSplit(path, '.')) {
    if (IsPlaceholder(*json)) break;
    json = &(*json)[key];
  }
  return *json;
}

inline absl::Span<const Json> ItemsOf(const Json& list) {
  return list.type() == Json::Type::kArray ? list.children() : absl::Span<const Json>();
}

inline absl::string_view NamespaceOf(const Object& object) {
  return object.namespace_name.empty() ? core::kNoNamespace : object.namespace_name;
}

inline const ::kverdict::remediation::Dialect& DialectOf(const Object& object) {
  return ::kverdict::remediation::DialectOfGroup(object.group);
}

// `cluster` is empty if the object names none.
inline core::Scope ScopeOf(const Object& object, absl::string_view cluster) {
  const auto& dialect = DialectOf(object);
  if (!dialect.has_clusters) return {&dialect, NamespaceOf(object), ""};
  return {&dialect, NamespaceOf(object), cluster.empty() ? core::kUnknownValue : cluster};
}

// The facts so far, and the object behind each of their subjects.
struct Draft {
  struct Subject {
    const Object* object;
    bool always;  // It gets a review even without a finding.
  };

  size_t AddSubject(const Object& object, bool always) {
    subjects.push_back({&object, always});
    return manifests.subject_count++;
  }

  // Whether a topology that is given made the object, and so stands for it.
  bool IsGenerated(const Object& object, const core::Scope& scope) const {
    return topologies.contains(scope) &&
           object.json["metadata"]["labels"].Find("topology.cluster.x-k8s.io/owned") != nullptr;
  }

  core::Manifests manifests;
  std::vector<Subject> subjects;
  std::set<core::Scope> topologies;
};

}  // namespace kverdict::kube::policy
