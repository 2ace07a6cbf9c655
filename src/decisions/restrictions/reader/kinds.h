#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/kinds.h"
#include "objects/object.h"
#include "objects/reader.h"

namespace kverdict::kube::restrictions {

inline constexpr Kind kRecommendation{"kverdict.dev", "Recommendation", "recommendations"};
inline constexpr Kind kVpa{"autoscaling.k8s.io", "VerticalPodAutoscaler", "verticalpodautoscalers"};
inline constexpr Kind kHpa{"autoscaling", "HorizontalPodAutoscaler", "horizontalpodautoscalers"};
inline constexpr Kind kReplicaSet{"apps", "ReplicaSet", "replicasets"};
inline constexpr Kind kPod{"", "Pod", "pods"};
inline constexpr Kind kPodMetrics{"metrics.k8s.io", "PodMetrics", "pods"};
inline constexpr Kind kLimitRange{"", "LimitRange", "limitranges"};
inline constexpr Kind kQuota{"", "ResourceQuota", "resourcequotas"};
inline constexpr Kind kRuntimeClass{"node.k8s.io", "RuntimeClass", "runtimeclasses", false};
inline constexpr Kind kClusterConfig{"perfectscale.io", "ClusterAutomationConfig",
                                     "clusterautomationconfigs", false};
inline constexpr Kind kNamespaceConfig{"perfectscale.io", "NamespaceAutomationConfig",
                                       "namespaceautomationconfigs"};
inline constexpr Kind kWorkloadConfig{"perfectscale.io", "WorkloadAutomationConfig",
                                      "workloadautomationconfigs"};

// A kind of workload that can be resized.
struct WorkloadType {
  Kind kind;
  absl::string_view api_version;  // Names the subject when the dump lacks the workload.
  v1::WorkloadKind typed;
};

// Null if `kind` cannot be resized.
const WorkloadType* FindWorkloadType(absl::string_view kind);
const WorkloadType* FindWorkloadTypeInAnyCase(absl::string_view kind);

// Whether a reference's `apiVersion` shows that it means another API group's kind of that name.
bool IsOfAnotherGroup(const Json& reference, const WorkloadType& type);

// Every kind and field that the files of this directory read.
std::vector<KindUse> KindsRead();

}  // namespace kverdict::kube::restrictions
