#include "kube/restrictions/subjects.h"

#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "kube/field.h"
#include "kube/restrictions/fields.h"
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
    if (type == nullptr || name.empty()) return nullptr;
    const auto [position, added] = positions_.emplace(KeyOf(referrer, reference), subjects_.size());
    if (!added) return &subjects_[position->second];

    Subject& subject = subjects_.emplace_back();
    subject.type = type;
    subject.workload = index_.Find(type->kind, referrer.namespace_name, name);
    subject.id = subject.workload != nullptr
                     ? SubjectId::Of(*subject.workload)
                     : SubjectId{type->api_version, type->kind.name, referrer.namespace_name, name};
    return &subject;
  }

  // Adds `referrer` to that list of the subject which it names, if it names one.
  void Attach(const Object& referrer, const Json& reference,
              std::vector<const Object*> Subject::* list) {
    const auto position = positions_.find(KeyOf(referrer, reference));
    if (position == positions_.end()) return;
    std::vector<const Object*>& objects = subjects_[position->second].*list;
    if (objects.empty() || objects.back() != &referrer) objects.push_back(&referrer);
  }

  std::vector<Subject> Take() { return std::move(subjects_); }

 private:
  using Key = std::tuple<absl::string_view, absl::string_view, absl::string_view>;

  static Key KeyOf(const Object& referrer, const Json& reference) {
    return {NamespaceOrDefault(referrer.namespace_name), reference["kind"].text(),
            reference["name"].text()};
  }

  const Index& index_;
  std::vector<Subject> subjects_;
  absl::flat_hash_map<Key, size_t> positions_;
};

// True also for a value that is not a list, so that reading it reports the fault.
bool HasRecommendations(const Object& vpa) {
  const Json& list = vpa.json["status"]["recommendation"]["containerRecommendations"];
  return list.type() == Json::Type::kArray ? !list.children().empty()
                                           : list.type() != Json::Type::kNull;
}

}  // namespace

std::vector<Subject> FindSubjects(const Index& index) {
  SubjectTable table(index);
  for (const Object* recommendation : index.All(kRecommendation)) {
    if (!CheckTarget(*recommendation).ok()) continue;
    Subject* subject = table.FindOrAdd(*recommendation, recommendation->json["spec"]["targetRef"]);
    if (subject->recommendation == nullptr) subject->recommendation = recommendation;
  }
  for (const Object* vpa : index.All(kVpa)) {
    if (!HasRecommendations(*vpa)) continue;
    Subject* subject = table.FindOrAdd(*vpa, vpa->json["spec"]["targetRef"]);
    if (subject != nullptr && subject->vpa == nullptr) subject->vpa = vpa;
  }
  for (const Object* hpa : index.All(kHpa)) {
    table.Attach(*hpa, hpa->json["spec"]["scaleTargetRef"], &Subject::hpas);
  }
  for (const Object* config : index.All(kWorkloadConfig)) {
    table.Attach(*config, config->json["spec"]["targetRef"], &Subject::configs);
  }
  for (const Object* replica_set : index.All(kReplicaSet)) {
    for (const Json& owner : replica_set->json["metadata"]["ownerReferences"].children()) {
      table.Attach(*replica_set, owner, &Subject::replica_sets);
    }
  }
  return table.Take();
}

absl::Status CheckTarget(const Object& recommendation) {
  Reading reading(recommendation);
  const Field target = reading.root()["spec"]["targetRef"];
  ReadName(target["name"]);
  if (const Field kind = target["kind"]; FindWorkloadType(kind.String()) == nullptr) {
    kind.Fail(
        absl::StrCat(kind.present() ? Quoted(kind.String()) + " cannot be resized" : "required",
                     "; write Deployment, StatefulSet, DaemonSet, Job, CronJob or Rollout"));
  }
  return reading.status();
}

}  // namespace kverdict::kube::restrictions
