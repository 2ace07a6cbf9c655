#include "decisions/remediation/reader/doubt/doubts.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "decisions/remediation/core/evaluate.h"
#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/doubt/withhold.h"
#include "decisions/remediation/reader/gaps.h"
#include "decisions/remediation/reader/reported.h"
#include "decisions/remediation/rules.h"
#include "objects/rules.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::kube::remediation {
namespace {

using Answer = v1::EvaluateRemediationResponse;

// Stands for a number of machines that nothing bounds.
constexpr int32_t kAnyNumber = 1'000'000;

bool HasReadyCondition(const Object& node) {
  return absl::c_any_of(node.json["status"]["conditions"].children(),
                        [](const Json& condition) { return condition["type"].text() == "Ready"; });
}

// A doubt, with the command that settles it if its remedy does not have one.
struct Concern {
  Doubt doubt;
  std::optional<v1::Command> command = {};
};

// After the finding about it has been added.
void SuggestCommand(const Concern& concern, Answer& answer) {
  if (concern.command) Suggest(*answer.mutable_findings()->rbegin(), *concern.command);
}

class Scales {
 public:
  Scales(const Index& index, const ClusterNodes& nodes, const HealthCheck& check,
         const Answer& answer)
      : index_(index),
        nodes_(nodes),
        check_(check),
        answer_(answer),
        acts_(absl::c_any_of(answer.machines(), Acts)),
        watches_ready_(absl::c_any_of(check.request.policy().node_checks(),
                                      [](const auto& each) { return each.type() == "Ready"; })) {}

  // The first doubt that could change an action, other than the one that the status raises.
  std::optional<Concern> Decisive(Objects machines) {
    if (std::optional<Concern> doubt = OfTargets(machines)) return doubt;
    if (!acts_) return std::nullopt;
    if (std::optional<Concern> doubt = OfSettings()) return doubt;
    const Doubt* lack = doubts().MayLack(MachineKind(check_.object->group), namespace_name());
    if (lack == nullptr) return std::nullopt;
    // What could have held anything held no more Machines than the controller has counted.
    const bool counted = lack->kind.empty() && ExpectedMachines(*check_.object) > 0;
    return Closes(counted ? Unseen() : kAnyNumber, maybe_worse_) ? std::optional(Concern{*lack})
                                                                 : std::nullopt;
  }

  std::optional<Concern> OfStatus() const {
    if (!acts_ || Unseen() == 0 || !Closes(Unseen(), maybe_worse_)) return std::nullopt;
    return Concern{
        {.reason = absl::StrCat("the health check's status expects ", Counted(Unseen(), "machine"),
                                " more than the input has, enough to close the gate if unhealthy"),
         .remedy = "After a scale-down, ask again once the status is written. Otherwise add every "
                   "Machine."},
        FetchMachines()};
  }

 private:
  const Doubts& doubts() const { return index_.doubts(); }
  absl::string_view namespace_name() const { return check_.object->namespace_name; }

  v1::Command FetchMachines() const {
    return MakeCommand(
        KubectlGet({MachineKind(check_.object->group)}, NamespaceOrDefault(namespace_name())));
  }

  int32_t Unseen() const {
    const int32_t total = answer_.counts().total();
    return std::min(std::max(ExpectedMachines(*check_.object), total) - total, kAnyNumber);
  }

  // Whether the gate is closed with further unhealthy machines, and with `worse` more of those
  // that were judged being unhealthy.
  bool Closes(int32_t further, int32_t worse) const {
    const v1::RemediationCounts& counts = answer_.counts();
    v1::EvaluateRemediationRequest request = check_.request;
    *request.mutable_now() = answer_.evaluate_time();
    request.mutable_counts()->set_total(counts.total() + further);
    request.mutable_counts()->set_unhealthy(counts.unhealthy() + counts.pending() + further +
                                            worse);
    Answer gate;
    return !core::Evaluate(check_.policy, request, gate).ok() || !gate.allowed();
  }

  std::optional<Concern> OfTargets(Objects machines) {
    absl::flat_hash_map<absl::string_view, const Object*> by_name;
    for (const Object* machine : machines) by_name.emplace(Echo(machine->name), machine);
    std::optional<Concern> first;
    int32_t maybe_better = 0;
    for (const v1::RemediationVerdict& verdict : answer_.machines()) {
      const bool unhealthy = verdict.health() == v1::MACHINE_HEALTH_UNHEALTHY;
      const auto machine = by_name.find(verdict.name());
      if (machine == by_name.end() || (!acts_ && !unhealthy)) continue;
      std::optional<Concern> doubt = OfTarget(*machine->second, verdict);
      if (!doubt) continue;
      if (Acts(verdict) || (unhealthy && !acts_ && !answer_.allowed())) return doubt;
      ++(verdict.health() == v1::MACHINE_HEALTH_HEALTHY ? maybe_worse_ : maybe_better);
      if (!first) first = std::move(doubt);
    }
    // A range closes the gate from below too.
    const bool matters = first && acts_ && (Closes(0, maybe_worse_) || Closes(0, -maybe_better));
    return matters ? first : std::nullopt;
  }

  std::optional<Concern> OfTarget(const Object& machine, const v1::RemediationVerdict& verdict) {
    if (const Doubt* doubt = doubts().About(machine)) return Concern{*doubt};
    const Doubt* lack = nullptr;
    if (verdict.action() == v1::REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST) {
      lack = doubts().MayLack(check_.external_request_kind, namespace_name());
    }
    if (lack == nullptr && verdict.rule() == rules::remediation::kNodeDeleted.id) {
      lack = doubts().MayLack(kNode);
    }
    if (lack != nullptr) return Concern{*lack};
    const absl::string_view node_name = machine.json["status"]["nodeRef"]["name"].text();
    if (node_name.empty()) return OfUnjoined(machine, verdict);
    const auto lookup = nodes_.Find(node_name, machine.json["spec"]["providerID"].text());
    if (!lookup.ok() || lookup->node == nullptr) return std::nullopt;
    if (!nodes_.MayBeNamesake(*lookup->node, machine)) return OfNode(*lookup->node, verdict);
    return Concern{{.reason = absl::StrCat(lookup->node->Describe(),
                                           " has no provider ID although its Machine has one, so "
                                           "it may be another cluster's"),
                    .remedy = "Give the workload cluster's Nodes, with their spec."},
                   FetchNodes(check_)};
  }

  std::optional<Concern> OfUnjoined(const Object& machine,
                                    const v1::RemediationVerdict& verdict) const {
    if (verdict.rule() != rules::remediation::kStartupTimeout.id &&
        verdict.rule() != rules::remediation::kNotStarted.id) {
      return std::nullopt;
    }
    const Object* node = nodes_.UnlinkedNodeOf(machine);
    if (node == nullptr) {
      // No Node can have joined a control plane that is not up, nor can any be listed there.
      const bool may_have_joined =
          !check_.dialect().has_clusters || check_.request.cluster().control_plane_initialized();
      const Doubt* lack = may_have_joined ? doubts().MayLack(kNode) : nullptr;
      return lack == nullptr ? std::nullopt : std::optional(Concern{*lack});
    }
    return Concern{
        {.reason = absl::StrCat(machine.Describe(), " has no status.nodeRef, although its ",
                                node->Describe(), " is in the input"),
         .remedy = "If a fresh export lacks it too, read the log of the controller that links "
                   "Machines to Nodes."},
        FetchMachines()};
  }

  std::optional<Concern> OfNode(const Object& node, const v1::RemediationVerdict& verdict) {
    if (const Doubt* doubt = doubts().About(node)) return Concern{*doubt};
    if (!watches_ready_ || verdict.health() != v1::MACHINE_HEALTH_HEALTHY) return std::nullopt;
    const auto [has_ready, added] = has_ready_.try_emplace(&node);
    if (added) has_ready->second = HasReadyCondition(node);
    if (has_ready->second) return std::nullopt;
    return Concern{{.reason = absl::StrCat(node.Describe(),
                                           " lacks the Ready condition that every kubelet reports"),
                    .remedy = "Export the Nodes again."},
                   FetchNodes(check_)};
  }

  std::optional<Concern> OfSettings() const {
    if (const Doubt* doubt = doubts().About(*check_.object)) return Concern{*doubt};
    if (const Object* cluster = index_.Find(kCluster, namespace_name(), check_.cluster_name)) {
      if (const Doubt* doubt = doubts().About(*cluster)) return Concern{*doubt};
    }
    // An unknown trigger may close the gate outright; an unknown check, by failing more machines.
    const bool could_close = Closes(0, answer_.status().current_healthy());
    for (const std::string& path : UnknownFields(*check_.object)) {
      if (!could_close && absl::StartsWith(path, "spec.checks.")) continue;
      return Concern{{.reason = absl::StrCat("the unknown field ", path, " could close the gate"),
                      .remedy = std::string(rules::input::kUnknownField.remedy)}};
    }
    return std::nullopt;
  }

  const Index& index_;
  const ClusterNodes& nodes_;
  const HealthCheck& check_;
  const Answer& answer_;
  bool acts_;
  bool watches_ready_;
  int32_t maybe_worse_ = 0;  // Targets that were judged healthy on evidence in doubt.
  absl::flat_hash_map<const Object*, bool> has_ready_;
};

}  // namespace

void WeighDoubts(const Index& index, const ClusterNodes& nodes, const HealthCheck& check,
                 Objects machines, Answer& answer) {
  if (answer.advisory()) return;
  if (answer.counts().unhealthy() == 0 && absl::c_none_of(answer.machines(), Acts)) return;
  Scales scales(index, nodes, check, answer);
  if (const std::optional<Concern> concern = scales.Decisive(machines)) {
    Withhold(concern->doubt, answer);
    SuggestCommand(*concern, answer);
  } else if (const std::optional<Concern> of_status = scales.OfStatus()) {
    WithholdUntilStatusIsWritten(of_status->doubt, answer);
    SuggestCommand(*of_status, answer);
  }
}

std::vector<std::string> UnknownFields(const Object& object) {
  std::vector<std::string> paths;
  if (object.kind != HealthCheckKind(kClusterApiGroup).name) return paths;
  const auto look = [&paths](const Json& parent, absl::string_view path,
                             std::initializer_list<absl::string_view> known) {
    if (parent.type() != Json::Type::kObject) return;
    for (const Json& member : parent.children()) {
      if (absl::c_linear_search(known, member.key())) continue;
      paths.push_back(absl::StrCat(path, Echo(member.key())));
    }
  };
  const Json& spec = object.json["spec"];
  look(spec["remediation"]["triggerIf"], "spec.remediation.triggerIf.",
       {"unhealthyLessThanOrEqualTo", "unhealthyInRange"});
  look(spec["checks"], "spec.checks.",
       {"nodeStartupTimeoutSeconds", "unhealthyNodeConditions", "unhealthyMachineConditions"});
  return paths;
}

}  // namespace kverdict::kube::remediation
