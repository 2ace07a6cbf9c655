#include "decisions/remediation/core/concerns.h"

#include "absl/strings/str_cat.h"
#include "decisions/remediation/core/action.h"
#include "decisions/remediation/rules.h"
#include "values/text.h"

namespace kverdict::remediation {
namespace {

namespace rule = rules::remediation;

absl::string_view UnmetConditions(const v1::RemediationCluster& cluster) {
  if (cluster.infrastructure_ready()) return "condition ControlPlaneInitialized is";
  if (cluster.control_plane_initialized()) return "condition InfrastructureReady is";
  return "conditions InfrastructureReady and ControlPlaneInitialized are";
}

}  // namespace

void Concerns::Note(const v1::RemediationMachine& machine, const Judgement& judgement) {
  const v1::MachineHealth health = judgement.diagnosis.health;
  if (health == v1::MACHINE_HEALTH_SKIPPED) {
    skipped_.push_back(machine.name());
    return;
  }
  if (context_.Suspends(machine)) suspended_.push_back(machine.name());
  if (health == v1::MACHINE_HEALTH_UNHEALTHY && LacksOwner(context_.policy, machine)) {
    ownerless_.push_back(machine.name());
  }
  if (judgement.start_unknown) start_unknown_.push_back(machine.name());
}

void Concerns::Report(Findings& findings) const {
  if (!suspended_.empty()) {
    AddFinding(findings, rule::kChecksSuspended,
               absl::StrCat("The Cluster's ", UnmetConditions(context_.cluster),
                            " not True, so no timer runs for ", NameSome(suspended_), "."));
  }
  if (!skipped_.empty()) {
    AddFinding(findings, rule::kMachinesSkipped,
               absl::StrCat("An annotation keeps ", NameSome(skipped_),
                            " from being checked or counted."));
  }
  if (!ownerless_.empty()) {
    AddFinding(findings, rule::kNoOwner,
               absl::StrCat("Nothing will replace ", NameSome(ownerless_), ": no ",
                            context_.policy.dialect->owners, " owns ",
                            ownerless_.size() == 1 ? "it." : "them."));
  }
  if (!start_unknown_.empty()) {
    AddFinding(findings, rule::kStartTimeUnknown,
               absl::StrCat("A timer of ", NameSome(start_unknown_),
                            " has no start time, so it never expires."));
  }
}

}  // namespace kverdict::remediation
