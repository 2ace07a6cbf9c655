#pragma once

#include "kverdict/v1/remediation.pb.h"
#include "values/health_check/policy.h"

namespace kverdict::remediation {

// What to do about a machine if the gate is open.
v1::RemediationAction ChooseAction(const Policy& policy, const v1::RemediationMachine& machine,
                                   v1::MachineHealth health);

// Whether the repair of this unhealthy machine falls to an owner that it does not have.
bool LacksOwner(const Policy& policy, const v1::RemediationMachine& machine);

}  // namespace kverdict::remediation
