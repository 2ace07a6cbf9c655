#include "decisions/restrictions/reader/kinds.h"

#include <array>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "objects/krr_scan.h"

namespace kverdict::kube::restrictions {
namespace {

constexpr WorkloadType kDeployment{
    {"apps", "Deployment", "deployments"}, "apps/v1", v1::WORKLOAD_KIND_DEPLOYMENT};
constexpr WorkloadType kStatefulSet{
    {"apps", "StatefulSet", "statefulsets"}, "apps/v1", v1::WORKLOAD_KIND_STATEFUL_SET};
constexpr WorkloadType kDaemonSet{
    {"apps", "DaemonSet", "daemonsets"}, "apps/v1", v1::WORKLOAD_KIND_DAEMON_SET};
constexpr WorkloadType kJob{{"batch", "Job", "jobs"}, "batch/v1", v1::WORKLOAD_KIND_JOB};
constexpr WorkloadType kCronJob{
    {"batch", "CronJob", "cronjobs"}, "batch/v1", v1::WORKLOAD_KIND_CRON_JOB};
constexpr WorkloadType kRollout{
    {"argoproj.io", "Rollout", "rollouts"}, "argoproj.io/v1alpha1", v1::WORKLOAD_KIND_ROLLOUT};

constexpr std::array kWorkloadTypes = {&kDeployment, &kStatefulSet, &kDaemonSet,
                                       &kJob,        &kCronJob,     &kRollout};

constexpr absl::string_view kTemplateContainer = R"([heap]{
  name, image, restartPolicy, resources{requests,limits}, command, args, env{name,value}})";

constexpr absl::string_view kPodAffinity = R"({
  requiredDuringSchedulingIgnoredDuringExecution{namespaces, namespaceSelector{}},
  preferredDuringSchedulingIgnoredDuringExecution{
    podAffinityTerm{namespaces, namespaceSelector{}}}})";

constexpr absl::string_view kContainerStatus = R"({
  name, resources{requests{cpu,memory}, limits{cpu,memory}},
  state{running{}, terminated{reason,finishedAt}}, lastState{terminated{reason,finishedAt}}})";

std::string TemplateFields() {
  return absl::StrCat(R"(template{
    metadata{labels, annotations{
      sidecar.istio.io/proxyCPU, sidecar.istio.io/proxyCPULimit,
      sidecar.istio.io/proxyMemory, sidecar.istio.io/proxyMemoryLimit}},
    spec{
      resources{requests{cpu,memory}, limits{cpu,memory}},
      activeDeadlineSeconds, priorityClassName, runtimeClassName, nodeName, nodeSelector,
      tolerations{key,operator,value,effect},
      affinity{nodeAffinity{requiredDuringSchedulingIgnoredDuringExecution}, podAffinity)",
                      kPodAffinity, ", podAntiAffinity", kPodAffinity, "}, initContainers",
                      kTemplateContainer, ", containers", kTemplateContainer, "}}");
}

void AddWorkloads(std::vector<KindUse>& kinds) {
  static const auto& usual =
      *new std::string(absl::StrCat("metadata{labels}, spec{selector,", TemplateFields(), "}"));
  static const auto& cron_job = *new std::string(absl::StrCat(
      "metadata{labels}, spec{jobTemplate{spec{parallelism,", TemplateFields(), "}}}"));
  for (const WorkloadType* type : kWorkloadTypes) {
    kinds.push_back({type->kind, type == &kCronJob ? cron_job : usual});
    kinds.push_back({type->kind, "metadata{ownerReferences{kind,name,controller}}"});
  }
  kinds.insert(
      kinds.end(),
      {
          {kDeployment.kind, R"(spec{replicas, paused,
                                 strategy{type, rollingUpdate{maxSurge,maxUnavailable}}},
                            status{replicas,updatedReplicas})"},
          {kStatefulSet.kind, "spec{replicas, updateStrategy{type, rollingUpdate{partition}}}"},
          {kDaemonSet.kind, R"(spec{updateStrategy{type,
                                rollingUpdate{maxSurge,maxUnavailable}}},
                           status{desiredNumberScheduled})"},
          {kJob.kind, "spec{parallelism}"},
          {kRollout.kind, R"(spec{replicas, paused, workloadRef{apiVersion,kind,name},
                              strategy{blueGreen{}, canary{maxSurge, maxUnavailable, trafficRouting{}}}},
                         status{replicas,updatedReplicas})"},
      });
}

}  // namespace

const WorkloadType* FindWorkloadType(absl::string_view kind) {
  for (const WorkloadType* type : kWorkloadTypes) {
    if (type->kind.name == kind) return type;
  }
  return nullptr;
}

const WorkloadType* FindWorkloadTypeInAnyCase(absl::string_view kind) {
  for (const WorkloadType* type : kWorkloadTypes) {
    if (absl::EqualsIgnoreCase(type->kind.name, kind)) return type;
  }
  return nullptr;
}

bool IsOfAnotherGroup(const Json& reference, const WorkloadType& type) {
  const absl::string_view api_version = reference["apiVersion"].text();
  const size_t slash = api_version.find('/');
  if (slash == absl::string_view::npos) return false;
  const absl::string_view group = api_version.substr(0, slash);
  return group != type.kind.group && group != "extensions";  // Where `apps` kinds once were.
}

std::vector<KindUse> KindsRead() {
  static const auto& pod_statuses =
      *new std::string(absl::StrCat("status{containerStatuses", kContainerStatus,
                                    ", initContainerStatuses", kContainerStatus, "}"));
  std::vector<KindUse> kinds = {
      {kRecommendation, "spec"},
      {kKrrScan, kKrrScanFields},
      {kVpa, R"(spec{targetRef{apiVersion,kind,name}, resourcePolicy,
                     updatePolicy{updateMode, minReplicas, evictionRequirements}},
                status{conditions{type,status,reason,message},
                       recommendation{containerRecommendations{
                         containerName, target, lowerBound, upperBound, uncappedTarget}}})"},
      {kHpa, R"(metadata{annotations{autoscaling.alpha.kubernetes.io/metrics,
                                     autoscaling.alpha.kubernetes.io/current-metrics,
                                     autoscaling.alpha.kubernetes.io/behavior}},
                spec{scaleTargetRef{apiVersion,kind,name}, targetCPUUtilizationPercentage,
                     metrics{resource,containerResource}, behavior{scaleUp{tolerance}}},
                status{currentMetrics{resource,containerResource}})"},
      {kReplicaSet,
       "metadata{ownerReferences{apiVersion,kind,name}}, spec{replicas}, status{replicas}"},
      {kPod, R"(metadata{labels, ownerReferences{kind,name,controller}}, status{phase},
                spec{overhead, priorityClassName, runtimeClassName, nodeSelector,
                     tolerations{key,operator,value,effect},
                     initContainers{name, restartPolicy, resources{requests,limits}},
                     containers{name, resources{requests,limits}}})"},
      {kPod, R"(spec{os{name}, resources{}, initContainers{resizePolicy}, containers{resizePolicy}},
                status{startTime, conditions{type,status,reason,message}})"},
      {kPod, pod_statuses},
      {kPodMetrics, "metadata{labels}, containers{name, usage{cpu,memory}}"},
      {kLimitRange, "spec{limits}"},
      {kQuota, "spec{hard,scopes,scopeSelector}, status{hard,used}"},
      {kNode, "metadata{labels}, spec{taints{key,value,effect}}, status{allocatable}"},
      {kRuntimeClass, "overhead{podFixed}, scheduling{nodeSelector, tolerations}"},
      {kClusterConfig, "spec{automation}"},
      {kNamespaceConfig, "spec{automation}"},
      {kWorkloadConfig, "spec{targetRef{apiVersion,kind,name}, automation}"},
  };
  AddWorkloads(kinds);
  return kinds;
}

}  // namespace kverdict::kube::restrictions
