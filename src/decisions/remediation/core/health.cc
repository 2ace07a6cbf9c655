#include "decisions/remediation/core/health.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/remediation/rules.h"
#include "values/health_check/checks.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::remediation {
namespace {

namespace rule = rules::remediation;

// A machine as the checks see it.
struct Observation {
  v1::NodeState node_state = v1::NODE_STATE_NOT_JOINED;
  bool suspended = false;
  std::optional<Timer> machine_timer;
  std::optional<Timer> startup_timer;
  std::optional<Timer> node_timer;
  bool start_unknown = false;
};

// A machine is not to blame for the time in which its cluster could not have taken its Node.
std::optional<absl::Time> StartupStart(const Context& context,
                                       const v1::RemediationMachine& machine) {
  if (context.dialect().starts_at_last_update) return ToTime(machine.last_update_time());
  const std::optional<absl::Time> created = ToTime(machine.create_time());
  if (!created) return std::nullopt;
  const v1::RemediationCluster& cluster = context.cluster;
  return std::max({created, ToTime(machine.infrastructure_ready_time()),
                   ToTime(cluster.infrastructure_ready_time()),
                   cluster.control_plane_initialized()
                       ? ToTime(cluster.control_plane_initialized_time())
                       : std::nullopt});
}

Observation Observe(const Context& context, const v1::RemediationMachine& machine) {
  const Policy& policy = context.policy;
  Observation seen;
  if (context.NodesReadable()) seen.node_state = machine.node_state();
  seen.suspended = context.Suspends(machine);
  if (seen.suspended) return seen;

  const auto start = [&](const Checks& checks, const Conditions& conditions) {
    const Timers timers = checks.Start(conditions, context.now);
    seen.start_unknown |= timers.start_unknown;
    return timers.first_to_expire;
  };
  seen.machine_timer = start(policy.machine_checks, machine.conditions());
  if (seen.node_state == v1::NODE_STATE_PRESENT) {
    seen.node_timer = start(policy.node_checks, machine.node_conditions());
  }
  if (seen.node_state == v1::NODE_STATE_NOT_JOINED &&
      policy.startup_timeout > absl::ZeroDuration()) {
    const Timer startup{StartupStart(context, machine), policy.startup_timeout};
    seen.start_unknown |= !startup.start;
    seen.startup_timer = startup;
  }
  return seen;
}

// `holder` is the kind that has the timer's condition.
std::string Describe(const Timer& timer, absl::string_view holder, absl::Time now) {
  const auto sentence = [&](const auto&... rest) {
    if (timer.condition == nullptr)
      return absl::StrCat("It has been waiting for its Node", rest...);
    return absl::StrCat(holder, " condition ", Echo(timer.condition->type()), " has been ",
                        Echo(timer.condition->status()), rest...);
  };
  const std::string timeout = GoDurationText(timer.timeout);
  if (!timer.start) {
    return sentence(" since an unknown time, so the timeout of ", timeout, " never ends.");
  }
  if (timer.Expired(now)) {
    return sentence(" for ", DurationText(now - *timer.start), ", since ", TimeText(*timer.start),
                    "; the timeout is ", timeout, ".");
  }
  return sentence(" since ", TimeText(*timer.start), "; the timeout of ", timeout, " ends in ",
                  DurationText(timer.Left(now)), ".");
}

std::optional<Diagnosis> FindFault(const Context& context, const v1::RemediationMachine& machine,
                                   const Observation& seen) {
  const absl::Time now = context.now;
  const auto fault = [](const Rule& rule, absl::string_view reason, std::string message) {
    return Diagnosis{v1::MACHINE_HEALTH_UNHEALTHY, &rule, reason, std::move(message)};
  };
  if (context.dialect().has_machine_annotations && machine.remediation_requested()) {
    return fault(rule::kRequested, "HasRemediateAnnotation",
                 "The annotation cluster.x-k8s.io/remediate-machine asks for its remediation.");
  }
  if (machine.failed()) {
    return fault(rule::kMachineFailed, "MachineHasFailure",
                 "Its status reports a lasting failure.");
  }
  if (seen.machine_timer && seen.machine_timer->Expired(now)) {
    return fault(rule::kMachineCondition, "UnhealthyMachine",
                 Describe(*seen.machine_timer, "Machine", now));
  }
  if (seen.node_state == v1::NODE_STATE_DELETED && !seen.suspended) {
    return fault(rule::kNodeDeleted, "NodeDeleted", "Its Node has been deleted.");
  }
  if (seen.startup_timer && seen.startup_timer->Expired(now)) {
    return fault(rule::kStartupTimeout, "NodeStartupTimeout",
                 Describe(*seen.startup_timer, "", now));
  }
  if (seen.node_timer && seen.node_timer->Expired(now)) {
    return fault(rule::kNodeCondition, "UnhealthyNode", Describe(*seen.node_timer, "Node", now));
  }
  return std::nullopt;
}

std::string DescribeNotStarted(const Context& context, const Observation& seen) {
  std::string text;
  if (seen.startup_timer) {
    text = Describe(*seen.startup_timer, "", context.now);
  } else if (!context.NodesReadable()) {
    text = "No Node can be read until the control plane is initialized.";
  } else if (seen.suspended) {
    text = "It has no Node, and no timer runs until the Cluster's infrastructure is ready.";
  } else {
    text = "It has no Node, and the startup timeout is off.";
  }
  if (seen.machine_timer) {
    absl::StrAppend(&text, " ", Describe(*seen.machine_timer, "Machine", context.now));
  }
  return text;
}

// Empty if nothing is suspect.
std::string DescribeSuspicion(const Observation& seen, absl::Time now) {
  if (seen.node_state == v1::NODE_STATE_DELETED) {
    return "Its Node has been deleted, but checks are suspended until the Cluster is ready.";
  }
  std::string text = seen.node_timer ? Describe(*seen.node_timer, "Node", now) : "";
  if (seen.machine_timer) {
    absl::StrAppend(&text, text.empty() ? "" : " ", Describe(*seen.machine_timer, "Machine", now));
  }
  return text;
}

Diagnosis DiagnoseFaultless(const Context& context, const v1::RemediationMachine& machine,
                            const Observation& seen) {
  if (machine.deleting()) {
    return {v1::MACHINE_HEALTH_DELETING, &rule::kMachineDeleting, "", "It is being deleted."};
  }
  if (seen.node_state == v1::NODE_STATE_NOT_JOINED) {
    return {v1::MACHINE_HEALTH_NOT_STARTED, &rule::kNotStarted, "",
            DescribeNotStarted(context, seen)};
  }
  if (std::string suspicion = DescribeSuspicion(seen, context.now); !suspicion.empty()) {
    return {v1::MACHINE_HEALTH_SUSPECT, &rule::kSuspect, "", std::move(suspicion)};
  }
  if (context.dialect().repairs_by_annotation && machine.externally_annotated()) {
    return {v1::MACHINE_HEALTH_REMEDIATING, &rule::kExternallyAnnotated, "",
            "It still has the annotation host.metal3.io/external-remediation."};
  }
  return {v1::MACHINE_HEALTH_HEALTHY, &rule::kHealthy, "HealthCheckSucceeded",
          seen.suspended ? "It has a Node, which is not checked until the Cluster is ready."
                         : "It passes every check."};
}

std::optional<absl::Duration> ShortestWait(const Context& context, const Observation& seen) {
  std::optional<absl::Duration> shortest;
  for (const auto* running : {&seen.machine_timer, &seen.startup_timer, &seen.node_timer}) {
    const std::optional<Timer>& timer = *running;
    if (!timer) continue;
    // A timer expires only after its last instant, hence the extra second. OpenShift leaves it out
    // for a machine that has no start time.
    const bool exact =
        context.dialect().starts_at_last_update && timer->condition == nullptr && !timer->start;
    const absl::Duration wait = timer->Left(context.now) + absl::Seconds(exact ? 0 : 1);
    shortest = std::min(wait, shortest.value_or(wait));
  }
  return shortest;
}

}  // namespace

Judgement JudgeMachine(const Context& context, const v1::RemediationMachine& machine) {
  if (context.Skips(machine)) {
    return {{v1::MACHINE_HEALTH_SKIPPED, &rule::kMachineSkipped, "",
             "A skip-remediation or paused annotation exempts it."}};
  }
  const Observation seen = Observe(context, machine);
  if (std::optional<Diagnosis> fault = FindFault(context, machine, seen))
    return {*std::move(fault)};
  return {DiagnoseFaultless(context, machine, seen), ShortestWait(context, seen),
          seen.start_unknown};
}

}  // namespace kverdict::remediation
