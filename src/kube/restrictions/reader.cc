#include "kube/reader.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kube/field.h"
#include "kube/restrictions/admission.h"
#include "kube/restrictions/autoscalers.h"
#include "kube/restrictions/configs.h"
#include "kube/restrictions/containers.h"
#include "kube/restrictions/draft.h"
#include "kube/restrictions/kinds.h"
#include "kube/restrictions/nodes.h"
#include "kube/restrictions/pods.h"
#include "kube/restrictions/recommendation.h"
#include "kube/restrictions/subjects.h"
#include "kube/restrictions/workload.h"
#include "kverdict/restrictions.h"
#include "kverdict/v1/service.pb.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::restrictions {
namespace {

// Names everything that the subject lacks at once, so that one more export is enough.
absl::Status CheckEvidence(const Subject& subject, const v1::ExplainRestrictionsRequest& request) {
  std::vector<Kind> kinds;
  std::vector<std::string> gaps;
  if (subject.workload == nullptr) {
    kinds.push_back(subject.type->kind);
    const Object& referrer =
        subject.recommendation != nullptr ? *subject.recommendation : *subject.vpa;
    gaps.push_back(absl::StrCat("the ", subject.id.kind, " ", Quoted(subject.id.name), " that ",
                                referrer.Describe(), " targets"));
  }
  if (request.recommendation_origin().empty()) {
    kinds.push_back(kVpa);
    gaps.push_back(absl::StrCat("a VerticalPodAutoscaler with recommendations, since ",
                                subject.recommendation->Describe(), " has no values"));
  }
  if (LacksKillSwitch(request)) {
    kinds.push_back(kClusterConfig);
    gaps.emplace_back(
        "the ClusterAutomationConfig, which holds the kill switch for the automation that is "
        "enabled here");
  }
  if (kinds.empty()) return absl::OkStatus();
  return MissingEvidence(absl::StrCat("the input lacks ", absl::StrJoin(gaps, "; and ")),
                         KubectlGet(kinds, NamespaceOrDefault(subject.id.namespace_name)));
}

// Decides the subjects of one dump, and holds what they share.
class Decider {
 public:
  explicit Decider(const Dump& dump)
      : dump_(dump), pods_(dump.index), admission_(dump.index), configs_(dump.index) {}

  absl::Status Decide(const Subject& subject, v1::ExplainRestrictionsResponse& response) {
    Draft draft;
    KVERDICT_RETURN_IF_ERROR(Read(subject, draft));
    absl::Status answer;
    if (subject.workload != nullptr) answer = ExplainRestrictions(draft.request(), response);
    if (absl::IsInvalidArgument(answer)) return draft.sources().Translate(answer);
    KVERDICT_RETURN_IF_ERROR(CheckEvidence(subject, draft.request()));
    return answer;
  }

 private:
  absl::Status Read(const Subject& subject, Draft& draft) {
    v1::ExplainRestrictionsRequest& request = draft.request();
    SetTimestamp(dump_.now, *request.mutable_now());
    request.set_kind(subject.type->typed);
    request.set_namespace_(std::string(NamespaceOrDefault(subject.id.namespace_name)));

    PodQuery own_pods;
    absl::Status status;
    if (subject.workload != nullptr) status = ReadPodAndItsLimits(subject, own_pods, draft);
    if (subject.recommendation != nullptr) {
      status.Update(ReadRecommendation(*subject.recommendation, draft));
    }
    if (subject.vpa != nullptr) status.Update(ReadVpa(*subject.vpa, draft));
    for (const Object* hpa : subject.hpas) status.Update(ReadHpa(*hpa, draft));
    // Only the rules about HPAs read usage.
    if (request.hpa_targets_size() > 0) status.Update(pods_.AddUsage(own_pods, draft));
    status.Update(configs_.AddTo(subject, draft));
    return status;
  }

  // The workload, the pod that it makes, and what the namespace and the Nodes allow that pod.
  absl::Status ReadPodAndItsLimits(const Subject& subject, PodQuery& own_pods, Draft& draft) {
    const v1::WorkloadKind kind = subject.type->typed;
    Reading workload(*subject.workload);
    const Field pod_template = TemplateOf(workload.root(), kind);
    const Field pod_spec = pod_template["spec"];
    KVERDICT_RETURN_IF_ERROR(ReadWorkload(subject, workload.root(), draft));
    ReadTemplate(*subject.workload, pod_template, draft);
    const PodQuery query = PodQuery::Read(subject.id.namespace_name, workload.root(), kind);
    const Scheduling scheduling = Scheduling::Read(pod_spec);
    PodScope scope{pod_spec["activeDeadlineSeconds"].Int64().has_value(),
                   pod_spec["priorityClassName"].String()};
    KVERDICT_RETURN_IF_ERROR(workload.status());

    const absl::StatusOr<const Object*> sample = pods_.Sample(query);
    if (!sample.ok()) return sample.status();
    own_pods = query;
    if (*sample != nullptr) {
      const absl::StatusOr<absl::string_view> priority_class = ReadSamplePod(**sample, draft);
      if (!priority_class.ok()) return priority_class.status();
      if (scope.priority_class.empty()) scope.priority_class = *priority_class;
    }
    KVERDICT_RETURN_IF_ERROR(admission_.AddTo(subject.id.namespace_name, scope, draft.request()));
    return NodesFor(kind).AddTo(scheduling, draft.request());
  }

  NodeSizes& NodesFor(v1::WorkloadKind kind) {
    const bool on_every_node = kind == v1::WORKLOAD_KIND_DAEMON_SET;
    std::optional<NodeSizes>& nodes = on_every_node ? smallest_nodes_ : largest_nodes_;
    if (nodes) return *nodes;
    return nodes.emplace(dump_.index.All(kNode), on_every_node ? NodeSizes::Extreme::kSmallest
                                                               : NodeSizes::Extreme::kLargest);
  }

  const Dump& dump_;
  Pods pods_;
  Admission admission_;
  Configs configs_;
  std::optional<NodeSizes> largest_nodes_;
  std::optional<NodeSizes> smallest_nodes_;
};

void DecideAll(const Dump& dump) {
  for (const Object* recommendation : dump.index.All(kRecommendation)) {
    if (absl::Status status = CheckTarget(*recommendation); !status.ok()) {
      dump.decide(SubjectId::Of(*recommendation), [&](v1::DecisionResult&) { return status; });
    }
  }
  Decider decider(dump);
  for (const Subject& subject : FindSubjects(dump.index)) {
    dump.decide(subject.id, [&](v1::DecisionResult& result) {
      return decider.Decide(subject, *result.mutable_restrictions());
    });
  }
}

}  // namespace
}  // namespace kverdict::kube::restrictions

namespace kverdict::kube {

Reader RestrictionsReader() { return {restrictions::KindsRead(), restrictions::DecideAll}; }

}  // namespace kverdict::kube
