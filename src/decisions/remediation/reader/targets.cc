#include "decisions/remediation/reader/targets.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "decisions/remediation/core/health.h"
#include "decisions/remediation/reader/machine.h"
#include "decisions/remediation/reader/nodes.h"
#include "objects/field.h"
#include "values/errors.h"
#include "values/health_check/policy.h"

namespace kverdict::kube::remediation {
namespace {

// A target that names a Node.
struct Joined {
  const Object* object;
  NodeReference node;
  v1::RemediationMachine* facts;
};

// Of a Node's matched conditions, the one or two that can affect a verdict.
core::Conditions Decisive(const core::Conditions& matched, const core::Context& context) {
  core::Conditions decisive;
  const core::Timers timers = context.policy.node_checks.Start(matched, context.now);
  if (!timers.first_to_expire) return decisive;
  *decisive.Add() = *timers.first_to_expire->condition;
  const auto timeless = absl::c_find_if(
      matched, [](const auto& condition) { return !condition.has_last_transition_time(); });
  if (timeless != matched.end()) *decisive.Add() = *timeless;
  return decisive;
}

class TargetReader {
 public:
  TargetReader(const Dump& dump, const HealthCheck& check, const core::Context& context,
               NodeConditions& node_conditions, v1::EvaluateRemediationRequest& request, Gaps& gaps)
      : dump_(dump),
        check_(check),
        context_(context),
        node_conditions_(node_conditions),
        request_(request),
        gaps_(gaps) {}

  absl::StatusOr<Targets> Read(Scope& scope) && {
    const absl::StatusOr<std::vector<const Object*>> selected = scope.MachinesOf(check_);
    if (!selected.ok()) return selected.status();
    for (const Object* machine : *selected) KVERDICT_RETURN_IF_ERROR(AddMachine(*machine));

    const ClusterNodes& nodes = scope.NodesOf(check_);
    gaps_.nodes_complete_would_apply = nodes.CanBeComplete();
    const bool complete = dump_.nodes_complete && gaps_.nodes_complete_would_apply;
    for (const Joined& target : joined_)
      KVERDICT_RETURN_IF_ERROR(FindNode(target, nodes, complete));
    if (nodes.empty() && !gaps_.absent_nodes.empty()) KVERDICT_RETURN_IF_ERROR(TryWithoutNodes());

    for (const Joined& target : joined_) {
      if (target.facts->node_state() != v1::NODE_STATE_DELETED) continue;
      targets_.deleted_nodes.push_back(target.node.name);
    }
    return std::move(targets_);
  }

 private:
  absl::Status AddMachine(const Object& object) {
    // A masked name does no harm until it repeats, or has to find an external request.
    const bool external = !check_.external_request_kind.name.empty();
    const bool repeated =
        !request_.machines().empty() && request_.machines().rbegin()->name() == object.name;
    if ((external || repeated) && IsMasked(object.name))
      gaps_.masked_machines.push_back(object.name);

    v1::RemediationMachine& facts = *request_.add_machines();
    const absl::StatusOr<NodeReference> node = ReadMachine(object, context_, facts);
    if (!node.ok() || facts.skip()) return node.status();
    targets_.machines.push_back(&object);
    targets_.has_startup_timer |= HasStartupTimer(context_, facts, *node);
    if (!node->name.empty()) joined_.push_back({&object, *node, &facts});
    return external ? ReadExternalRequest(object, facts) : absl::OkStatus();
  }

  absl::Status ReadExternalRequest(const Object& machine, v1::RemediationMachine& facts) const {
    const Object* request =
        dump_.index.Find(check_.external_request_kind, machine.namespace_name, machine.name);
    if (request == nullptr) return absl::OkStatus();
    Reading reading(*request);
    facts.set_external_request(reading.root()["metadata"]["deletionTimestamp"].String().empty()
                                   ? v1::EXTERNAL_REQUEST_STATE_PRESENT
                                   : v1::EXTERNAL_REQUEST_STATE_DELETING);
    return reading.status();
  }

  absl::Status FindNode(const Joined& target, const ClusterNodes& nodes, bool complete) {
    using Outcome = ClusterNodes::Outcome;
    const absl::string_view name = target.node.name;
    const absl::StatusOr<ClusterNodes::Lookup> lookup = nodes.Find(name, target.node.provider_id);
    if (!lookup.ok()) return lookup.status();
    switch (lookup->outcome) {
      case Outcome::kFound:
        return AttachNode(*lookup->node, *target.facts);
      case Outcome::kAbsent:
        // It may only have been left out of the dump, unless something confirms that it is gone.
        if (complete || target.facts->deleting() || target.node.reported_gone) {
          target.facts->set_node_state(v1::NODE_STATE_DELETED);
        } else {
          gaps_.absent_nodes.push_back(name);
        }
        break;
      case Outcome::kAmbiguous:
        gaps_.ambiguous_nodes.push_back(name);
        break;
      case Outcome::kOtherInstance:
        gaps_.other_instance_nodes.push_back(name);
        break;
      case Outcome::kMasked:
        gaps_.masked_nodes.push_back(name);
        break;
    }
    return absl::OkStatus();
  }

  // Any number of Machines may name one Node, so it is read once and each gets little of it.
  absl::Status AttachNode(const Object& node, v1::RemediationMachine& facts) {
    facts.set_node_state(v1::NODE_STATE_PRESENT);
    if (context_.Suspends(facts)) return absl::OkStatus();
    const auto [reader, first] = first_with_node_.try_emplace(&node, &facts);
    if (!first) {
      *facts.mutable_node_conditions() = reader->second->node_conditions();
      return absl::OkStatus();
    }
    core::Conditions matched;
    KVERDICT_RETURN_IF_ERROR(node_conditions_.Read(node, context_.policy.node_checks, matched));
    *facts.mutable_node_conditions() = Decisive(matched, context_);
    return absl::OkStatus();
  }

  // A management cluster's dump never has the workload cluster's Nodes, but its Machines mirror
  // their Ready condition. If that is all that the checks watch, it gives an advisory answer.
  absl::Status TryWithoutNodes() {
    const auto watches_ready = [](const auto& check) { return check.type() == "Ready"; };
    if (!check_.dialect().has_clusters || gaps_.UnclearNodes() ||
        !absl::c_all_of(request_.policy().node_checks(), watches_ready)) {
      return absl::OkStatus();
    }
    if (!absl::c_all_of(joined_, [](const Joined& t) { return MirrorsNode(*t.object); })) {
      return absl::OkStatus();
    }
    for (const Joined& target : joined_) {
      if (target.node.reported_gone) continue;
      target.facts->set_node_state(v1::NODE_STATE_PRESENT);
      if (context_.Suspends(*target.facts)) continue;
      KVERDICT_RETURN_IF_ERROR(ReadMirroredNodeCondition(
          *target.object, context_.policy.node_checks, *target.facts->mutable_node_conditions()));
    }
    request_.set_nodes_unobserved(true);
    gaps_.absent_nodes.clear();
    return absl::OkStatus();
  }

  const Dump& dump_;
  const HealthCheck& check_;
  const core::Context& context_;
  NodeConditions& node_conditions_;
  v1::EvaluateRemediationRequest& request_;
  Gaps& gaps_;
  Targets targets_;
  std::vector<Joined> joined_;
  absl::flat_hash_map<const Object*, const v1::RemediationMachine*> first_with_node_;
};

}  // namespace

absl::StatusOr<Targets> ReadTargets(const Dump& dump, Scope& scope, const HealthCheck& check,
                                    v1::EvaluateRemediationRequest& request, Gaps& gaps) {
  const core::Context context{check.policy, request.cluster(), dump.now};
  return TargetReader(dump, check, context, scope.node_conditions(), request, gaps).Read(scope);
}

}  // namespace kverdict::kube::remediation
