#include "decisions/restrictions/reader/reader.h"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "decisions/restrictions/core/facts/dump_facts.h"
#include "decisions/restrictions/core/other_resources.h"
#include "decisions/restrictions/core/totals.h"
#include "decisions/restrictions/reader/admission.h"
#include "decisions/restrictions/reader/autoscalers/autoscalers.h"
#include "decisions/restrictions/reader/autoscalers/krr.h"
#include "decisions/restrictions/reader/autoscalers/vpa_updater.h"
#include "decisions/restrictions/reader/containers.h"
#include "decisions/restrictions/reader/doubt/doubts.h"
#include "decisions/restrictions/reader/draft.h"
#include "decisions/restrictions/reader/kinds.h"
#include "decisions/restrictions/reader/placement/nodes.h"
#include "decisions/restrictions/reader/placement/placement.h"
#include "decisions/restrictions/reader/pods/pods.h"
#include "decisions/restrictions/reader/recommendation.h"
#include "decisions/restrictions/reader/resize/stored_history.h"
#include "decisions/restrictions/reader/settings/configs.h"
#include "decisions/restrictions/reader/subjects.h"
#include "decisions/restrictions/reader/workload.h"
#include "decisions/restrictions/rules.h"
#include "decisions/versions.h"
#include "kverdict/v1/service.pb.h"
#include "objects/field.h"
#include "objects/krr_scan.h"
#include "values/errors.h"
#include "values/finding.h"
#include "values/interruption.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::restrictions {
namespace {

// Names everything that the subject lacks at once, so that one more export is enough.
absl::Status CheckEvidence(const Subject& subject, const v1::ExplainRestrictionsRequest& request,
                           bool all_subjects) {
  std::vector<Kind> kinds;
  std::vector<std::string> gaps;
  if (subject.workload == nullptr) {
    kinds.push_back(subject.type->kind);
    const Object* referrer =
        subject.recommendation != nullptr ? subject.recommendation : subject.vpa;
    gaps.push_back(absl::StrCat("the ", subject.id.kind, " ", Quoted(subject.id.name), " that ",
                                referrer != nullptr ? referrer->Describe() : "KRR's report",
                                " targets"));
  }
  const bool notes_suffice = all_subjects && subject.failing_vpa != nullptr;
  if (request.recommendation_origin().empty() && !notes_suffice) {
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
  return MissingEvidence(
      absl::StrCat("the input lacks ", absl::StrJoin(gaps, "; and ")),
      {MakeCommand(KubectlGet(kinds, NamespaceOrDefault(subject.id.namespace_name)))});
}

// What a subject's objects show beside its typed request.
struct Surroundings {
  PodScope scope;
  const OwnPods* pods = nullptr;
  const NodeSet* nodes = nullptr;  // Null if the eligible Nodes are unknown.
  std::optional<VpaFacts> vpa;
};

// Once the values have been read, since some notes depend on whose they are.
absl::Status ReadVpaDoings(const Subject& subject, Surroundings& around,
                           v1::ExplainRestrictionsRequest& request) {
  const Object* vpa = subject.vpa != nullptr ? subject.vpa : subject.failing_vpa;
  if (vpa == nullptr) return absl::OkStatus();
  request.set_vpa_origin(OriginOf(*vpa));
  absl::StatusOr<VpaFacts> facts =
      ReadVpaFacts(*vpa, subject, request.recommendation_origin() == request.vpa_origin());
  if (!facts.ok()) return facts.status();
  if (around.pods != nullptr && around.pods->sample != nullptr) {
    facts->sample_pod = around.pods->sample->name;
  }
  around.vpa = *std::move(facts);
  return absl::OkStatus();
}

using Answer = absl::StatusOr<v1::ExplainRestrictionsResponse>;

// Replaces the answer's notes on room to surge with those of `later`.
void TakeSurgeNotes(const v1::ExplainRestrictionsResponse& later,
                    v1::ExplainRestrictionsResponse& answer) {
  const auto is_note = [](const v1::Restriction& entry) {
    return entry.rule() == rules::restrictions::kQuotaNoRoomToSurge.id;
  };
  if (std::none_of(later.restrictions().begin(), later.restrictions().end(), is_note)) return;
  auto& entries = *answer.mutable_restrictions();
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_note), entries.end());
  for (const v1::Restriction& entry : later.restrictions()) {
    if (is_note(entry)) *entries.Add() = entry;
  }
  std::stable_sort(
      entries.pointer_begin(), entries.pointer_end(),
      [](const v1::Restriction* a, const v1::Restriction* b) { return a->rule() < b->rule(); });
}

// Decides the subjects of one dump, and holds what they share.
class Decider {
 public:
  explicit Decider(const Dump& dump)
      : dump_(dump), pods_(dump.index), admission_(dump.index), configs_(dump.index) {}

  Answer DecideAlone(const Subject& subject) {
    Surroundings around;
    return Decide(subject, around);
  }

  // For the subjects of one namespace, sorted by kind and name. Each takes its share of the quotas
  // before the next is decided, the automated ones first.
  std::vector<Answer> DecideTogether(absl::Span<const Subject> subjects) {
    std::vector<Answer> answers(subjects.size());
    std::vector<bool> settled(subjects.size());
    bool any_claim = false;
    for (const bool automated_only : {true, false}) {
      if (automated_only && dump_.index.All(kClusterConfig).empty()) continue;  // None can be.
      for (size_t i = 0; i < subjects.size() && !Interrupted(); ++i) {
        if (settled[i]) continue;
        Surroundings around;
        Answer answer = Decide(subjects[i], around);
        if (automated_only && answer.ok() && !answer->automated()) continue;
        if (answer.ok() && answer->has_quota_claim()) {
          any_claim = true;
          admission_.Claim(subjects[i].id.namespace_name, around.scope, answer->quota_claim(),
                           OriginOf(*subjects[i].workload));
        }
        answers[i] = std::move(answer);
        settled[i] = true;
      }
    }
    for (size_t i = 0; any_claim && i < subjects.size() && !Interrupted(); ++i) {
      if (answers[i].ok()) NoteLaterClaims(subjects[i], *answers[i]);
    }
    return answers;
  }

 private:
  // A pod that does not grow claims nothing, so a later subject may take the room that it surges
  // into.
  void NoteLaterClaims(const Subject& subject, v1::ExplainRestrictionsResponse& answer) {
    if (answer.patch_type() == v1::PATCH_TYPE_UNSPECIFIED) return;
    Surroundings around;
    const Answer later = Decide(subject, around, &answer.quota_claim());
    if (later.ok()) TakeSurgeNotes(*later, answer);
  }

  Answer Decide(const Subject& subject, Surroundings& around,
                const v1::ResourceValues* own_claim = nullptr) {
    Draft draft;
    KVERDICT_RETURN_IF_ERROR(Read(subject, around, draft));
    v1::ExplainRestrictionsRequest& request = draft.request();
    if (own_claim != nullptr) WithdrawClaim(*own_claim, OriginOf(*subject.workload), request);
    const int entries =
        request.quotas_size() + request.other_quotas_size() + request.limit_ranges_size();
    if (Interrupted(static_cast<size_t>(entries)))
      return absl::CancelledError("the caller has given up");
    v1::ExplainRestrictionsResponse response;
    absl::Status status;
    if (around.pods != nullptr) {
      const ::kverdict::restrictions::DumpFacts facts = {
          .nodes = around.nodes != nullptr ? *around.nodes : no_nodes_,
          .pods = around.pods->live,
          .vpa = around.vpa ? &*around.vpa : nullptr};
      status = ExplainInDump(request, facts, response);
    }
    if (absl::IsInvalidArgument(status)) return draft.sources().Translate(status);
    KVERDICT_RETURN_IF_ERROR(CheckEvidence(subject, request, dump_.options.all_subjects()));
    KVERDICT_RETURN_IF_ERROR(status);
    const bool had_patch = !response.patch().empty();
    WeighDoubts(dump_.index.doubts(), *subject.workload, response);
    if (had_patch && response.patch().empty()) {
      ::kverdict::restrictions::WriteTotals(request, response);
    }
    if (response.has_history()) {
      response.mutable_history()->set_recommendation(
          RecommendationWith(response.history(), subject, dump_.index));
    }
    return response;
  }

  absl::Status Read(const Subject& subject, Surroundings& around, Draft& draft) {
    v1::ExplainRestrictionsRequest& request = draft.request();
    SetTimestamp(dump_.now, *request.mutable_now());
    request.set_kind(subject.type->typed);
    request.set_namespace_(std::string(NamespaceOrDefault(subject.id.namespace_name)));

    absl::Status status;
    if (subject.workload != nullptr) status = ReadPodAndItsLimits(subject, around, draft);
    if (subject.recommendation != nullptr) {
      status.Update(ReadRecommendation(*subject.recommendation, draft));
    }
    status.Update(ReadScans(subject.scans, draft));
    if (subject.vpa != nullptr) {
      status.Update(ReadVpa(*subject.vpa, draft));
      request.set_vpa_applies_changes(subject.vpa == subject.acting_vpa);
    }
    status.Update(ReadVpaDoings(subject, around, request));
    for (const Object* hpa : subject.hpas) status.Update(ReadHpa(*hpa, draft));
    if (around.pods != nullptr) status.Update(around.pods->AddTo(draft));
    status.Update(configs_.AddTo(subject, draft));
    return status;
  }

  // The workload, the pod that it makes, and what the namespace and the Nodes allow that pod.
  absl::Status ReadPodAndItsLimits(const Subject& subject, Surroundings& around, Draft& draft) {
    const v1::WorkloadKind kind = subject.type->typed;
    Reading workload(*subject.workload);
    const Field pod_template = TemplateOf(workload.root(), kind);
    const Field pod_spec = pod_template["spec"];
    KVERDICT_RETURN_IF_ERROR(ReadWorkload(subject, workload.root(), draft));
    ReadTemplate(*subject.workload, pod_template, draft);
    const PodQuery query = PodQuery::Read(subject.id.namespace_name, workload.root(), kind);
    Scheduling scheduling = Scheduling::Read(pod_spec);
    around.scope = PodScope::Read(pod_spec);
    const absl::string_view runtime_class = pod_spec["runtimeClassName"].String();
    KVERDICT_RETURN_IF_ERROR(workload.status());

    const absl::StatusOr<OwnPods>& pods = pods_.Of(subject, query);
    if (!pods.ok()) return pods.status();
    around.pods = &*pods;
    if (pods->sample != nullptr) {
      const absl::StatusOr<absl::string_view> priority_class = ReadSamplePod(*pods->sample, draft);
      if (!priority_class.ok()) return priority_class.status();
      if (around.scope.priority_class.empty()) around.scope.priority_class = *priority_class;
    }
    KVERDICT_RETURN_IF_ERROR(
        admission_.AddTo(subject.id.namespace_name, around.scope, draft.request()));

    const absl::StatusOr<bool> known =
        AddAdmittedPlacement(dump_.index, runtime_class, pods->sample, scheduling, draft.request());
    if (!known.ok() || !*known) return known.status();
    for (const auto& [name, total] :
         ::kverdict::restrictions::OtherResourceTotals(draft.request())) {
      if (total.request.value_or(0) > 0) scheduling.Need(name, total.request.value_or(0));
    }
    const absl::StatusOr<NodeSet>& nodes = NodesFor(kind).For(scheduling);
    if (nodes.ok()) around.nodes = &*nodes;
    return nodes.status();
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
  const NodeSet no_nodes_;
  std::optional<NodeSizes> largest_nodes_;
  std::optional<NodeSizes> smallest_nodes_;
};

void AddVersionsToWrite(const Index& index, const Subject& subject, v1::DecisionResult& result) {
  const v1::ExplainRestrictionsResponse& answer = result.restrictions();
  if (answer.has_history()) AddVersion(subject.recommendation, result);
  std::vector<absl::string_view> pods;
  pods.reserve(answer.pod_patches().size());
  for (const auto& entry : answer.pod_patches()) pods.emplace_back(entry.first);
  std::ranges::sort(pods);
  for (const absl::string_view pod : pods) {
    AddVersion(index.Find(kPod, subject.id.namespace_name, pod), result);
  }
}

// Under a quota, all the subjects are decided when the first is asked for, since those that a
// filter hides take their share too.
void DecideNamespace(const Dump& dump, absl::Span<const Subject> subjects, Decider& decider) {
  const bool shared = !dump.index.In(kQuota, subjects.front().id.namespace_name).empty();
  std::vector<Answer> answers;
  for (size_t i = 0; i < subjects.size(); ++i) {
    dump.decide(subjects[i].id, [&](v1::DecisionResult& result) {
      if (shared && answers.empty()) answers = decider.DecideTogether(subjects);
      Answer answer = shared ? std::move(answers[i]) : decider.DecideAlone(subjects[i]);
      if (!answer.ok()) return answer.status();
      *result.mutable_restrictions() = *std::move(answer);
      AddVersionsToWrite(dump.index, subjects[i], result);
      return absl::OkStatus();
    });
  }
}

void DecideAll(const Dump& dump) {
  for (const Object* recommendation : dump.index.All(kRecommendation)) {
    if (absl::Status status = CheckTarget(*recommendation); !status.ok()) {
      dump.decide(SubjectId::Of(*recommendation), [&](v1::DecisionResult&) { return status; });
    }
  }
  const auto namespace_of = [](const Subject& subject) {
    return NamespaceOrDefault(subject.id.namespace_name);
  };
  std::vector<Subject> subjects = FindSubjects(dump.index, dump.options.all_subjects());
  std::ranges::sort(subjects, {}, [&](const Subject& subject) {
    return std::make_tuple(namespace_of(subject), subject.id.kind, subject.id.name);
  });
  Decider decider(dump);
  for (absl::Span<const Subject> rest = subjects; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && namespace_of(rest[count]) == namespace_of(rest[0])) ++count;
    DecideNamespace(dump, rest.first(count), decider);
    rest.remove_prefix(count);
  }
}

}  // namespace
}  // namespace kverdict::kube::restrictions

namespace kverdict::kube {

Reader RestrictionsReader() {
  return {.kinds = restrictions::KindsRead(),
          .subject_kinds = {restrictions::kRecommendation, kKrrScan, restrictions::kVpa},
          .decide_all = restrictions::DecideAll};
}

}  // namespace kverdict::kube
