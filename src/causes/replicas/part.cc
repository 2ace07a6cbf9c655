#include "causes/replicas/part.h"

#include <array>
#include <deque>
#include <string>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/quote.h"
#include "causes/replicas/rules.h"
#include "causes/replicas/shortage.h"
#include "causes/story.h"
#include "values/interruption.h"

namespace kverdict::causes {
namespace {

using kube::Kind;
using kube::Object;
using replicas::Members;
using Answer = v1::DeriveMachinePhaseResponse;

// Each comes before the kinds that may own it.
constexpr auto kKinds = std::to_array<Kind>({
    {"cluster.x-k8s.io", "MachineSet", "machinesets"},
    {"cluster.x-k8s.io", "MachineDeployment", "machinedeployments"},
    {"cluster.x-k8s.io", "MachinePool", "machinepools"},
    {"controlplane.cluster.x-k8s.io", "KubeadmControlPlane", "kubeadmcontrolplanes"},
    {"machine.openshift.io", "MachineSet", "machinesets"},
    {"machine.openshift.io", "ControlPlaneMachineSet", "controlplanemachinesets"},
});

// Other providers' control planes keep their counts in the same fields.
std::vector<Kind> OtherControlPlanes(const kube::Index& index) {
  std::vector<Kind> kinds;
  absl::flat_hash_set<std::pair<absl::string_view, absl::string_view>> seen;
  for (const Kind& kind : kKinds) seen.emplace(kind.group, kind.name);
  for (const Object* cluster : index.All(kCluster)) {
    const kube::Json& reference = cluster->json["spec"]["controlPlaneRef"];
    const Kind kind = {GroupOf(reference), TextOf(reference["kind"])};
    if (!kind.group.empty() && absl::EndsWith(kind.name, "ControlPlane") &&
        seen.emplace(kind.group, kind.name).second) {
      kinds.push_back(kind);
    }
  }
  return kinds;
}

// What each owner has in the dump, by its namespace, kind and name.
class Ownership {
 public:
  // `answer` is null for a member that lacks nothing.
  void Add(const Object& member, const Answer* answer) {
    const kube::Json& owner = ControllerOf(member);
    Entry& entry = entries_[{kube::NamespaceOrDefault(member.namespace_name), TextOf(owner["kind"]),
                             TextOf(owner["name"])}];
    ++entry.members.count;
    const Story story = answer == nullptr ? Story() : StoryOf(*answer);
    const bool up = answer == nullptr ||
                    (answer->waiting_for() == v1::WAITING_FOR_NOTHING && story.findings.empty());
    entry.members.some_up = entry.members.some_up || up;
    if (up || entry.warned) return;
    // A MachineSet that only waits for a Machine passes that Machine on.
    if (story.findings.empty() && member.kind != "Machine") {
      if (const Members inner = Of(member); inner.worst != nullptr) {
        entry.members.worst = inner.worst;
        entry.members.worst_answer = inner.worst_answer;
        entry.warned = !StoryOf(*inner.worst_answer).findings.empty();
        return;
      }
    }
    entry.warned = !story.findings.empty();
    if (!entry.warned && entry.members.worst != nullptr) return;
    entry.members.worst = &member;
    entry.members.worst_answer = answer;
  }

  Members Of(const Object& owner) const {
    const auto found =
        entries_.find(Key(kube::NamespaceOrDefault(owner.namespace_name), owner.kind, owner.name));
    return found == entries_.end() || owner.name.empty() ? Members() : found->second.members;
  }

 private:
  using Key = std::tuple<absl::string_view, absl::string_view, absl::string_view>;
  struct Entry {
    Members members;
    bool warned = false;
  };

  absl::flat_hash_map<Key, Entry> entries_;
};

void ExplainReplicas(Scene& scene) {
  std::vector<Kind> kinds = OtherControlPlanes(scene.index());
  kinds.insert(kinds.begin(), kKinds.begin(), kKinds.end());
  const bool wanted = absl::c_any_of(kinds, [&scene](const Kind& kind) {
    return absl::c_any_of(scene.index().All(kind),
                          [&scene](const Object* object) { return scene.WantsAsSubject(*object); });
  });
  if (!wanted) return;

  Ownership ownership;
  for (const Machine& machine : scene.machines()) ownership.Add(*machine.object, machine.answer);
  std::deque<Answer> answers;
  for (const Kind& kind : kinds) {
    for (const Object* object : scene.index().All(kind)) {
      if (Interrupted()) return;
      std::optional<Answer> answer = replicas::Describe(scene, *object, ownership.Of(*object));
      const Answer* kept = answer ? &answers.emplace_back(*std::move(answer)) : nullptr;
      if (object->kind == "MachineSet") ownership.Add(*object, kept);
      if (kept == nullptr) continue;
      scene.dump().decide(kube::SubjectId::Of(*object), [kept](v1::DecisionResult& result) {
        *result.mutable_machine_phase() = *kept;
        return absl::OkStatus();
      });
    }
  }
}

}  // namespace

Part ReplicasPart() {
  static const std::string& fields =
      *new std::string(absl::StrCat(replicas::kFields, ",", kConditionFields));
  Part part = {.kinds = {{kCluster, "spec{paused, controlPlaneRef{apiVersion, apiGroup, kind}}"}},
               .rules = rules::replicas::kAll,
               .explain = ExplainReplicas,
               .referenced_kinds = OtherControlPlanes,
               .referenced_fields = fields,
               .subject_kinds = {kKinds.begin(), kKinds.end()}};
  part.kinds.reserve(kKinds.size() + 1);
  for (const Kind& kind : kKinds) part.kinds.push_back({kind, fields});
  return part;
}

}  // namespace kverdict::causes
