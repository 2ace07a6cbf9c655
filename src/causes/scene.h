#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "kverdict/v1/service.pb.h"
#include "objects/index.h"
#include "objects/kinds.h"
#include "objects/object.h"
#include "objects/reader.h"
#include "values/finding.h"
#include "values/health_check/dialect.h"

namespace kverdict::causes {

inline constexpr auto kMachineKinds = [] {
  std::array<kube::Kind, remediation::kDialects.size()> kinds = {};
  for (size_t i = 0; i < kinds.size(); ++i) {
    kinds.at(i) = {remediation::kDialects.at(i)->group, "Machine", "machines"};
  }
  return kinds;
}();

constexpr const kube::Kind& MachineKindOf(const remediation::Dialect& dialect) {
  return kMachineKinds.at(dialect.id - 1);
}

inline constexpr const kube::Kind& kClusterApiMachine = MachineKindOf(remediation::kClusterApi);
inline constexpr kube::Kind kCluster = {"cluster.x-k8s.io", "Cluster", "clusters"};
using kube::kNode;
using remediation::DialectOfGroup;

// A Machine of Cluster API or OpenShift whose phase could be derived.
struct Machine {
  const kube::Object* object = nullptr;
  v1::DeriveMachinePhaseResponse* answer = nullptr;  // Only its findings may be changed.

  const remediation::Dialect& dialect() const { return DialectOfGroup(object->group); }
  const remediation::MachineBehaviours& behaviours() const { return dialect().machines; }
  Findings& findings() const { return *answer->mutable_findings(); }

  // The first finding whose rule starts with `prefix`, such as "owner.". Null if there is none.
  v1::Finding* Find(absl::string_view prefix) const;
};

// A health check that selects a Machine.
struct Watch {
  const kube::Object* health_check = nullptr;
  const v1::EvaluateRemediationResponse* answer = nullptr;  // Null if it could not be decided.
  const v1::RemediationVerdict* verdict = nullptr;          // Null then too, and if it is paused.
};

struct NodeOfMachine {
  enum class State : uint8_t {
    kNotJoined,  // The Machine names none.
    kFound,
    kGone,        // The caller says that the Nodes are complete, or the Machine reports it gone.
    kUnobserved,  // The dump lacks it, or cannot tell which it is.
  };
  State state = State::kNotJoined;
  absl::string_view name = {};           // As the Machine gives it.
  const kube::Object* object = nullptr;  // Only if found.
};

// A subject that the caller selected, with its result. A Shoot inside a Cluster has no object.
struct Selected {
  const kube::Object* object = nullptr;
  v1::DecisionResult* result = nullptr;
};

// Whether the caller's filters let a further subject through. Always false without `all_subjects`.
using WantsFurther = absl::FunctionRef<bool(const kube::Object&)>;

// A dump with its decisions. Every lookup takes constant or logarithmic time.
class Scene {
 public:
  // `dump.decide` takes further subjects. Decisions that the caller's filters hide are made here.
  Scene(const kube::Dump& dump, absl::Span<const Selected> selected, WantsFurther wants_further);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  const kube::Dump& dump() const { return dump_; }
  const kube::Index& index() const { return dump_.index; }
  absl::Time now() const { return dump_.now; }

  absl::Span<const Selected> selected() const { return selected_; }
  bool WantsAsSubject(const kube::Object& object) const { return wants_further_(object); }

  // The Machines to explain, in the index's order: those that the caller selected, and the others
  // of their namespaces, since one Machine may wait for another.
  absl::Span<const Machine> machines() const;
  const Machine* MachineOf(const kube::Object& object) const;  // Null if it is not among them.

  // The health checks that select a Machine of those namespaces, whatever the caller's filters
  // hide.
  absl::Span<const Watch> WatchesOf(const kube::Object& machine) const;

  // False if some health check of its namespace may select it without being among those.
  bool KnowsAllWatchesOf(const kube::Object& machine) const;

  // Whether one of them gives it this action.
  bool HasAction(const kube::Object& machine, v1::RemediationAction action) const;

  // The Machine's Node, as a health check would find it.
  NodeOfMachine NodeOf(const kube::Object& machine);

  // The Cluster in a Cluster API Machine's `spec.clusterName`. Null if the dump lacks it.
  const kube::Object* ClusterOf(const kube::Object& machine) const;

 private:
  struct Lookups;

  const kube::Dump& dump_;
  absl::Span<const Selected> selected_;
  WantsFurther wants_further_;
  std::unique_ptr<Lookups> lookups_;
};

// A command for the cluster in which the Machine's Node and Pods live.
v1::Command WorkloadCommand(const kube::Object& machine, std::string line);

// `kubectl <verb> machineset.cluster.x-k8s.io/md-0 -n fleet`, for an object of the dump.
std::string KubectlOn(absl::string_view verb, const kube::Object& object);

// The name of the Node that a Machine of any of the three APIs gives. Empty if it gives none.
absl::string_view NodeNameOf(const kube::Object& machine);

// For messages: `MachineSet/md-0`.
std::string KindAndName(const kube::Object& object);

// The entry of `metadata.ownerReferences` that has `controller: true`. Null JSON without one.
const kube::Json& ControllerOf(const kube::Object& object);

// The group in an object reference's `apiGroup` or `apiVersion`.
absl::string_view GroupOf(const kube::Json& reference);

}  // namespace kverdict::causes
