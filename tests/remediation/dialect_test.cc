#include "values/health_check/dialect.h"

#include "decisions/remediation/core/action.h"
#include "gtest/gtest.h"

namespace kverdict::remediation {
namespace {

TEST(DialectTest, OneThatNamesNoRepairGetsNone) {
  constexpr Dialect kBare = {.id = v1::REMEDIATION_DIALECT_UNSPECIFIED, .name = "", .owners = ""};
  v1::RemediationMachine machine;
  machine.set_owned(true);
  const auto action_in = [&machine](const Dialect& dialect) {
    Policy policy;
    policy.dialect = &dialect;
    return ChooseAction(policy, machine, v1::MACHINE_HEALTH_UNHEALTHY);
  };
  EXPECT_EQ(action_in(kBare), v1::REMEDIATION_ACTION_NONE);
  EXPECT_EQ(action_in(kOpenShift), v1::REMEDIATION_ACTION_DELETE_MACHINE);
  EXPECT_EQ(action_in(kClusterApi), v1::REMEDIATION_ACTION_MARK_FOR_OWNER);
}

}  // namespace
}  // namespace kverdict::remediation
