#include "decisions/remediation/core/action.h"

namespace kverdict::remediation {
namespace {

// The annotation asks for a reboot, which cannot bring back a machine that has failed.
v1::RemediationStrategy StrategyFor(const Policy& policy, const v1::RemediationMachine& machine) {
  return policy.strategy == v1::REMEDIATION_STRATEGY_EXTERNAL_ANNOTATION && machine.failed()
             ? v1::REMEDIATION_STRATEGY_BUILT_IN
             : policy.strategy;
}

v1::RemediationAction Repair(const Policy& policy, const v1::RemediationMachine& machine) {
  const auto unless = [](bool under_way, v1::RemediationAction action) {
    return under_way ? v1::REMEDIATION_ACTION_WAIT : action;
  };
  const v1::RemediationStrategy strategy = StrategyFor(policy, machine);
  if (strategy == v1::REMEDIATION_STRATEGY_EXTERNAL_REQUEST) {
    return unless(machine.external_request() == v1::EXTERNAL_REQUEST_STATE_PRESENT ||
                      machine.external_request() == v1::EXTERNAL_REQUEST_STATE_DELETING,
                  v1::REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST);
  }
  if (strategy == v1::REMEDIATION_STRATEGY_EXTERNAL_ANNOTATION) {
    return unless(machine.externally_annotated(), v1::REMEDIATION_ACTION_ANNOTATE_EXTERNAL);
  }
  const v1::RemediationAction repair = policy.dialect->repair;
  if (repair == v1::REMEDIATION_ACTION_MARK_FOR_OWNER) {
    return unless(machine.deleting() || machine.owner_remediating(), repair);
  }
  if (repair == v1::REMEDIATION_ACTION_DELETE_MACHINE && machine.owned()) {
    return unless(machine.deleting(), repair);
  }
  return v1::REMEDIATION_ACTION_NONE;
}

}  // namespace

v1::RemediationAction ChooseAction(const Policy& policy, const v1::RemediationMachine& machine,
                                   v1::MachineHealth health) {
  if (health == v1::MACHINE_HEALTH_UNHEALTHY) return Repair(policy, machine);
  if (health == v1::MACHINE_HEALTH_HEALTHY &&
      policy.strategy == v1::REMEDIATION_STRATEGY_EXTERNAL_REQUEST &&
      machine.external_request() == v1::EXTERNAL_REQUEST_STATE_PRESENT) {
    return v1::REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST;
  }
  return v1::REMEDIATION_ACTION_NONE;
}

bool LacksOwner(const Policy& policy, const v1::RemediationMachine& machine) {
  return StrategyFor(policy, machine) == v1::REMEDIATION_STRATEGY_BUILT_IN && !machine.deleting() &&
         !machine.owned();
}

}  // namespace kverdict::remediation
