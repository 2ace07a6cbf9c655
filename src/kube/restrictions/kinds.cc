#include "kube/restrictions/kinds.h"

#include <array>
#include <string>

#include "absl/strings/str_cat.h"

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

// An environment may hold secrets, so only the variables that size a JVM's heap are kept.
constexpr absl::string_view kTemplateContainer = R"({
  name, image, restartPolicy, resources{requests,limits}, command, args,
  env[JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|JAVA_OPTS|_JAVA_OPTIONS]{name,value}})";

std::string TemplateFields() {
  return absl::StrCat(R"(template{
    metadata{labels, annotations{
      sidecar.istio.io/proxyCPU, sidecar.istio.io/proxyCPULimit,
      sidecar.istio.io/proxyMemory, sidecar.istio.io/proxyMemoryLimit}},
    spec{
      resources{requests{cpu,memory}, limits{cpu,memory}},
      activeDeadlineSeconds, priorityClassName, nodeSelector,
      tolerations{key,operator,value,effect},
      affinity{nodeAffinity{requiredDuringSchedulingIgnoredDuringExecution}},
      initContainers)",
                      kTemplateContainer, ", containers", kTemplateContainer, "}}");
}

void AddWorkloads(std::vector<KindUse>& kinds) {
  static const auto& usual =
      *new std::string(absl::StrCat("metadata{labels}, spec{selector,", TemplateFields(), "}"));
  static const auto& cron_job = *new std::string(absl::StrCat(
      "metadata{labels}, spec{jobTemplate{spec{parallelism,", TemplateFields(), "}}}"));
  for (const WorkloadType* type : kWorkloadTypes) {
    kinds.push_back({type->kind, type == &kCronJob ? cron_job : usual});
  }
  kinds.insert(kinds.end(),
               {
                   {kDeployment.kind, R"(spec{replicas, strategy{type, rollingUpdate{maxSurge}}},
                            status{replicas,updatedReplicas})"},
                   {kStatefulSet.kind, "spec{replicas, updateStrategy{type}}"},
                   {kDaemonSet.kind, R"(spec{updateStrategy{type, rollingUpdate{maxSurge}}},
                           status{desiredNumberScheduled})"},
                   {kJob.kind, "spec{parallelism}"},
                   {kRollout.kind, R"(spec{replicas, workloadRef{},
                              strategy{blueGreen{}, canary{maxSurge, trafficRouting{}}}},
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

std::vector<KindUse> KindsRead() {
  std::vector<KindUse> kinds = {
      {kRecommendation, "spec"},
      {kVpa, R"(spec{targetRef{kind,name}, updatePolicy{updateMode}, resourcePolicy},
                status{recommendation{containerRecommendations{containerName,target}}})"},
      {kHpa, R"(spec{scaleTargetRef{kind,name}, targetCPUUtilizationPercentage,
                     metrics{resource,containerResource}},
                status{currentMetrics{resource,containerResource}})"},
      {kReplicaSet, "metadata{ownerReferences{kind,name}}, spec{replicas}, status{replicas}"},
      {kPod, R"(metadata{labels}, status{phase},
                spec{overhead, priorityClassName,
                     initContainers{name, restartPolicy, resources{requests,limits}},
                     containers{name, resources{requests,limits}}})"},
      {kPodMetrics, "metadata{labels}, containers{name, usage{cpu,memory}}"},
      {kLimitRange, "spec{limits}"},
      {kQuota, "spec{hard,scopes,scopeSelector}, status{hard,used}"},
      {kNode, "metadata{labels}, spec{taints{key,value,effect}}, status{allocatable{cpu,memory}}"},
      {kClusterConfig, "spec{automation}"},
      {kNamespaceConfig, "spec{automation}"},
      {kWorkloadConfig, "spec{targetRef{kind,name}, automation}"},
  };
  AddWorkloads(kinds);
  return kinds;
}

}  // namespace kverdict::kube::restrictions
