#include "decisions/restrictions/reader/subjects.h"

#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/autoscalers/krr.h"
#include "decisions/restrictions/reader/autoscalers/vpa_updater.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
#include "objects/krr_scan.h"
#include "values/text.h"

namespace kverdict::kube::restrictions {
namespace {

// The subjects by what a reference to one holds: a `kind` and a `name`, in the referrer's
// namespace.
class SubjectTable {
 public:
  explicit SubjectTable(const Index& index) : index_(index) {}

  // Null if the reference does not name a workload that can be resized.
  Subject* FindOrAdd(const Object& referrer, const Json& reference) {
    const WorkloadType* type = FindWorkloadType(reference["kind"].text());
    const absl::string_view name = reference["name"].text();
    if (type == nullptr || name.empty() || IsOfAnotherGroup(reference, *type)) return nullptr;
    const auto [position, added] =
        positions_.emplace(KeyOf(referrer, type, name), subjects_.size());
    if (!added) return &subjects_[position->second];

    Subject& subject = subjects_.emplace_back();
    subject.type = type;
    subject.workload = index_.Find(type->kind, referrer.namespace_name, name);
    subject.id = subject.workload != nullptr
                     ? SubjectId::Of(*subject.workload)
                     : SubjectId{type->api_version, type->kind.name, referrer.namespace_name, name};
    return &subject;
  }

  // The subject that the reference names, or null.
  Subject* Find(const Object& referrer, const Json& reference) {
    return Find(positions_, referrer, reference, FindWorkloadType(reference["kind"].text()));
  }

  // From now on, the workload of the Rollout's `workloadRef` stands for the Rollout's pods.
  void Lend(const Object& rollout) {
    const Json& reference = rollout.json["spec"]["workloadRef"];
    Subject* subject = Find(rollout, reference);
    if (subject == nullptr || subject->type->typed != v1::WORKLOAD_KIND_DEPLOYMENT) return;
    subject->rollouts.push_back(&rollout);
    lenders_.emplace(KeyOf(rollout, FindWorkloadType(rollout.kind), rollout.name),
                     static_cast<size_t>(subject - subjects_.data()));
  }

  // The subject whose template makes the pods of the workload that is named, or null. The kind may
  // be in any case, as an HPA's may.
  Subject* FindByPods(const Object& referrer, const Json& reference) {
    const WorkloadType* type = FindWorkloadTypeInAnyCase(reference["kind"].text());
    Subject* lender = Find(lenders_, referrer, reference, type);
    return lender != nullptr ? lender : Find(positions_, referrer, reference, type);
  }

  std::vector<Subject> Take() { return std::move(subjects_); }

 private:
  using Key = std::tuple<absl::string_view, const WorkloadType*, absl::string_view>;
  using Positions = absl::flat_hash_map<Key, size_t>;

  static Key KeyOf(const Object& referrer, const WorkloadType* type, absl::string_view name) {
    return {NamespaceOrDefault(referrer.namespace_name), type, name};
  }

  Subject* Find(const Positions& among, const Object& referrer, const Json& reference,
                const WorkloadType* type) {
    if (type == nullptr || IsOfAnotherGroup(reference, *type)) return nullptr;
    const auto position = among.find(KeyOf(referrer, type, reference["name"].text()));
    return position == among.end() ? nullptr : &subjects_[position->second];
  }

  const Index& index_;
  std::vector<Subject> subjects_;
  Positions positions_;
  Positions lenders_;  // By the Rollout that borrows their template.
};

void Attach(const Object* object, Subject* subject, std::vector<const Object*> Subject::* list) {
  if (subject == nullptr) return;
  std::vector<const Object*>& objects = subject->*list;
  if (objects.empty() || objects.back() != object) objects.push_back(object);
}

// The mode only earns a note, so no value is an error. In YAML, an unquoted Off is false.
bool IsOff(const Object& vpa) {
  const absl::string_view mode = vpa.json["spec"]["updatePolicy"]["updateMode"].text();
  return mode == "Off" || mode == "false";
}

std::optional<absl::Time> CreationTime(const Object& object) {
  return Reading(object).root()["metadata"]["creationTimestamp"].Time();
}

// True also for a value that is not a list, so that reading it reports the fault.
bool HasRecommendations(const Object& vpa) {
  const Json& list = vpa.json["status"]["recommendation"]["containerRecommendations"];
  return list.type() == Json::Type::kArray ? !list.children().empty()
                                           : list.type() != Json::Type::kNull;
}

void AttachFailingVpas(const Index& index, bool all_subjects, SubjectTable& table) {
  for (const Object* vpa : index.All(kVpa)) {
    if (HasRecommendations(*vpa) || !ReportsFault(*vpa)) continue;
    const Json& target = vpa->json["spec"]["targetRef"];
    const WorkloadType* type = FindWorkloadType(target["kind"].text());
    if (type == nullptr) continue;
    if (index.Find(type->kind, vpa->namespace_name, target["name"].text()) == nullptr) continue;
    Subject* subject = all_subjects ? table.FindOrAdd(*vpa, target) : table.Find(*vpa, target);
    if (subject == nullptr || subject->vpa != nullptr || subject->failing_vpa != nullptr) continue;
    subject->failing_vpa = vpa;
  }
}

}  // namespace

std::vector<Subject> FindSubjects(const Index& index, bool all_subjects) {
  SubjectTable table(index);
  for (const Object* recommendation : index.All(kRecommendation)) {
    if (!CheckTarget(*recommendation).ok()) continue;
    Subject* subject = table.FindOrAdd(*recommendation, recommendation->json["spec"]["targetRef"]);
    if (subject->recommendation == nullptr) subject->recommendation = recommendation;
  }
  for (const Object* scan : index.All(kKrrScan)) {
    if (!SaysAnything(*scan)) continue;
    Attach(scan, table.FindOrAdd(*scan, scan->json["spec"]["targetRef"]), &Subject::scans);
  }
  for (const Object* vpa : index.All(kVpa)) {
    if (!HasRecommendations(*vpa)) continue;
    Subject* subject = table.FindOrAdd(*vpa, vpa->json["spec"]["targetRef"]);
    if (subject != nullptr && subject->vpa == nullptr) subject->vpa = vpa;
  }
  AttachFailingVpas(index, all_subjects, table);
  for (const Object* rollout : index.All(FindWorkloadType("Rollout")->kind)) table.Lend(*rollout);
  for (const Object* vpa : index.All(kVpa)) {
    Subject* subject = table.Find(*vpa, vpa->json["spec"]["targetRef"]);
    if (subject == nullptr || IsOff(*vpa)) continue;
    if (subject->acting_vpa == nullptr || CreationTime(*vpa) < CreationTime(*subject->acting_vpa)) {
      subject->acting_vpa = vpa;
    }
  }
  for (const Object* hpa : index.All(kHpa)) {
    Attach(hpa, table.FindByPods(*hpa, hpa->json["spec"]["scaleTargetRef"]), &Subject::hpas);
  }
  for (const Object* config : index.All(kWorkloadConfig)) {
    Attach(config, table.Find(*config, config->json["spec"]["targetRef"]), &Subject::configs);
  }
  for (const Object* replica_set : index.All(kReplicaSet)) {
    for (const Json& owner : replica_set->json["metadata"]["ownerReferences"].children()) {
      Attach(replica_set, table.FindByPods(*replica_set, owner), &Subject::replica_sets);
    }
  }
  std::vector<Subject> subjects = table.Take();
  for (Subject& subject : subjects) {
    const Object* acting = subject.acting_vpa;
    if (acting != nullptr && HasRecommendations(*acting)) subject.vpa = acting;
  }
  return subjects;
}

absl::Status CheckTarget(const Object& recommendation) {
  Reading reading(recommendation);
  const Field target = reading.root()["spec"]["targetRef"];
  ReadName(target["name"]);
  const Field kind = target["kind"];
  const WorkloadType* type = FindWorkloadType(kind.String());
  if (type == nullptr) {
    kind.Fail(
        absl::StrCat(kind.present() ? Quoted(kind.String()) + " cannot be resized" : "required",
                     "; write Deployment, StatefulSet, DaemonSet, Job, CronJob or Rollout"));
  } else if (IsOfAnotherGroup(target.json(), *type)) {
    target["apiVersion"].Fail(
        absl::StrCat("a ", kind.String(), " of ", Quoted(target["apiVersion"].String()),
                     " cannot be resized; only one of ", type->api_version, " can"));
  }
  return reading.status();
}

}  // namespace kverdict::kube::restrictions
