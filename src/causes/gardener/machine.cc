#include "causes/gardener/machine.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/gardener/rules.h"
#include "causes/quote.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::gardener {
namespace {

namespace rule = rules::gardener;
using Answer = v1::DeriveMachinePhaseResponse;
using kube::Json;
using kube::Object;

struct Timeout {
  absl::string_view setting;  // Under `spec`.
  absl::Duration fallback;    // The default of the controller's flag.
  absl::string_view then;     // What the controller does when it has passed.
};

constexpr Timeout kCreation = {"creationTimeout", absl::Minutes(20), "marked Failed"};
constexpr Timeout kHealth = {"healthTimeout", absl::Minutes(10), "marked Failed"};
constexpr Timeout kUpdate = {"inPlaceUpdateTimeout", absl::Minutes(20), "marked as not updated"};
constexpr Timeout kDrain = {"drainTimeout", absl::Hours(2), "moved past its drain"};

struct Stage {
  absl::string_view name;  // As in `status.currentStatus.phase`.
  const Rule* rule;
  v1::MachinePhase phase;
  v1::WaitingFor step;
  const Timeout* timeout;
  absl::string_view words;
};

constexpr auto kStages = std::to_array<Stage>({
    {"Terminating", &rule::kTerminating, v1::MACHINE_PHASE_DELETING, v1::WAITING_FOR_UNSPECIFIED,
     &kDrain, "The Machine is Terminating."},
    {"", &rule::kCreating, v1::MACHINE_PHASE_PROVISIONING, v1::WAITING_FOR_INSTANCE, &kCreation,
     "The Machine has no phase yet, so its VM is still to be created."},
    {"CrashLoopBackOff", &rule::kCreating, v1::MACHINE_PHASE_PROVISIONING, v1::WAITING_FOR_INSTANCE,
     &kCreation, "The Machine is in CrashLoopBackOff: its VM could not be created."},
    {"Pending", &rule::kPending, v1::MACHINE_PHASE_PROVISIONED, v1::WAITING_FOR_NODE, &kCreation,
     "The Machine is Pending: it has a VM, but no Node that is ready."},
    {"Available", &rule::kPending, v1::MACHINE_PHASE_PROVISIONED, v1::WAITING_FOR_NOTHING, nullptr,
     "The Machine is Available: it has a VM, and no cluster to join."},
    {"Running", &rule::kRunning, v1::MACHINE_PHASE_RUNNING, v1::WAITING_FOR_NOTHING, nullptr,
     "The Machine is Running."},
    {"InPlaceUpdating", &rule::kUpdating, v1::MACHINE_PHASE_UPDATING, v1::WAITING_FOR_UPDATE,
     &kUpdate, "The Machine is being updated in place."},
    {"InPlaceUpdateSuccessful", &rule::kUpdating, v1::MACHINE_PHASE_UPDATING,
     v1::WAITING_FOR_UPDATE, nullptr,
     "The Machine is updated, and Running once its Node is ready."},
    {"InPlaceUpdateFailed", &rule::kUnhealthy, v1::MACHINE_PHASE_UNKNOWN,
     v1::WAITING_FOR_UNSPECIFIED, &kHealth, "The Machine's in-place update has failed."},
    {"Unknown", &rule::kUnhealthy, v1::MACHINE_PHASE_UNKNOWN, v1::WAITING_FOR_UNSPECIFIED, &kHealth,
     "The Machine is Unknown: its Node is unhealthy or gone."},
    {"Failed", &rule::kFailed, v1::MACHINE_PHASE_FAILED, v1::WAITING_FOR_DELETE_REQUEST, nullptr,
     "The Machine is Failed."},
});

constexpr Stage kUnreadable = {"",
                               &rule::kUnobserved,
                               v1::MACHINE_PHASE_UNSPECIFIED,
                               v1::WAITING_FOR_UNSPECIFIED,
                               nullptr,
                               "The input does not show a phase that is known."};

const Json& CurrentStatus(const Object& machine) { return machine.json["status"]["currentStatus"]; }

const Stage& StageOf(const Object& machine) {
  const Json& metadata = machine.json["metadata"];
  if (TimeOf(metadata["deletionTimestamp"])) return kStages.front();
  const Json& phase = CurrentStatus(machine)["phase"];
  // Without either, the status was more likely cut from the dump.
  const bool readable =
      phase.type() == Json::Type::kString ||
      (phase.type() == Json::Type::kNull && TimeOf(metadata["creationTimestamp"]) &&
       TextOf(machine.json["spec"]["providerID"]).empty());
  const auto* found =
      absl::c_find_if(kStages, [&](const Stage& stage) { return stage.name == phase.text(); });
  return readable && found != kStages.end() ? *found : kUnreadable;
}

std::optional<absl::Time> StartOf(const Object& machine, const Stage& stage) {
  const Json& metadata = machine.json["metadata"];
  if (stage.timeout == &kCreation) return TimeOf(metadata["creationTimestamp"]);
  if (stage.timeout == &kDrain) return TimeOf(metadata["deletionTimestamp"]);
  if (stage.step == v1::WAITING_FOR_NOTHING) return std::nullopt;
  return TimeOf(CurrentStatus(machine)["lastUpdateTime"]);
}

// Nothing if the Machine does not set it.
std::optional<absl::Duration> OwnTimeout(const Object& machine, const Timeout& timeout) {
  const Json& annotated =
      machine
          .json["metadata"]["annotations"]["node.machine.sapcloud.io/effective-creation-timeout"];
  for (const Json* value : {&annotated, &machine.json["spec"][timeout.setting]}) {
    if (TextOf(*value).empty() || (value == &annotated && &timeout != &kCreation)) continue;
    if (const auto parsed = ParseGoDuration(value->text()); parsed.ok()) return *parsed;
  }
  return std::nullopt;
}

v1::Command ManagerCommand(const Object& machine) {
  return MakeCommand(absl::StrCat("kubectl logs deployment/machine-controller-manager -n ",
                                  ShellWord(Echo(kube::NamespaceOrDefault(machine.namespace_name))),
                                  " --all-containers --tail=100"),
                     v1::TARGET_CLUSTER_SEED);
}

// `Delete Failed 2m ago (Unauthenticated): "..."`
std::string QuoteOperation(const Json& operation, absl::Time now) {
  std::string text =
      OneLine(absl::StrCat(Echo(TextOf(operation["type"])), " ", Echo(TextOf(operation["state"]))));
  if (const auto time = TimeOf(operation["lastUpdateTime"])) {
    absl::StrAppend(&text, " ", Age(*time, now), " ago");
  }
  if (const absl::string_view code = TextOf(operation["errorCode"]); !code.empty()) {
    absl::StrAppend(&text, " (", OneLine(Echo(code)), ")");
  }
  return absl::StrCat(text, ": ", QuoteText(TextOf(operation["description"])));
}

void AddDecidingAndOperation(const Object& machine, const Stage& stage, absl::Time now,
                             Answer& answer) {
  const Json& operation = machine.json["status"]["lastOperation"];
  const bool matters = stage.step != v1::WAITING_FOR_NOTHING;
  const bool failed = matters && TextOf(operation["state"]) == "Failed";
  std::string message(stage.words);
  const Condition ready = ConditionOf(machine, "Ready");
  if (matters && ready.present() && !ready.is_true()) {
    absl::StrAppend(&message, " Its Node reports ", Quote(ready, now), ".");
  } else if (matters && !failed && !TextOf(operation["description"]).empty()) {
    absl::StrAppend(&message, " Its lastOperation reports ", QuoteOperation(operation, now), ".");
  }
  if (const auto expiry = TimeOf(CurrentStatus(machine)["preserveExpiryTime"]); expiry && matters) {
    absl::StrAppend(&message, " It is preserved until ", TimeText(*expiry), ".");
  }
  AddFinding(*answer.mutable_findings(), *stage.rule, std::move(message));
  if (!failed) return;
  v1::Finding& finding =
      AddFinding(*answer.mutable_findings(), rule::kOperationFailed,
                 absl::StrCat("Its lastOperation reports ", QuoteOperation(operation, now), "."));
  const absl::string_view code = TextOf(operation["errorCode"]);
  if (code == "Unauthenticated" || code == "PermissionDenied") {
    finding.set_remedy("Give the Shoot working cloud credentials, and have it reconciled.");
  } else if (code == "ResourceExhausted") {
    finding.set_remedy("Raise the cloud's quota, or choose another machine type or zone.");
  } else if (stage.phase == v1::MACHINE_PHASE_FAILED) {
    finding.set_remedy(std::string(rule::kFailed.remedy));
  }
}

void JudgeTimeout(const Object& machine, const Timeout& timeout, absl::Duration waited,
                  const Object* in_transit, Answer& answer) {
  if (&timeout == &kHealth && machine.json["spec"]["disableHealthTimeout"].text() == "true") return;
  const std::optional<absl::Duration> own = OwnTimeout(machine, timeout);
  const absl::Duration limit = own.value_or(timeout.fallback);
  // The controller looks once a minute, and a dump is not taken in an instant.
  if (waited <= limit + kGrace) return;
  answer.set_stuck(true);
  // The controller is evidently at work, and the timeout ends only the drain.
  if (&timeout == &kDrain && answer.findings_size() > 1) return;
  if (&timeout == &kHealth && in_transit != nullptr && in_transit != &machine) {
    kube::Relate(
        AddFinding(*answer.mutable_findings(), rule::kQueued,
                   absl::StrCat("Its MachineDeployment replaces one Machine at a time, and ",
                                Echo(in_transit->name), " is still coming or going.")),
        *in_transit);
    return;
  }
  Suggest(AddFinding(*answer.mutable_findings(), rule::kOverdue,
                     absl::StrCat("Its ", timeout.setting, " is ", GoDurationText(limit),
                                  own ? "" : " by default", ", so it should have been ",
                                  timeout.then, " ", Roughly(waited - limit), " ago.")),
          ManagerCommand(machine));
}

}  // namespace

bool IsRunning(const Object& machine) { return StageOf(machine).rule == &rule::kRunning; }

bool IsInTransit(const Object& machine) {
  const Stage& stage = StageOf(machine);
  return stage.name != "Running" && stage.name != "Unknown" && &stage != &kUnreadable &&
         !TimeOf(CurrentStatus(machine)["preserveExpiryTime"]);
}

Answer Describe(const Object& machine, const Object* in_transit, absl::Time now) {
  const Stage& stage = StageOf(machine);
  Answer answer;
  answer.set_phase(stage.phase);
  answer.set_reported_phase(stage.phase);
  answer.set_transition_legal(true);
  answer.set_phase_name(std::string(
      &stage == &kUnreadable ? Echo(TextOf(CurrentStatus(machine)["phase"])) : stage.name));
  answer.set_decided_by(std::string(stage.rule->id));
  answer.set_waiting_for(stage.step);
  SetTimestamp(now, *answer.mutable_evaluate_time());
  const Json& labels = machine.json["spec"]["nodeTemplate"]["metadata"]["labels"];
  answer.set_instance_type(std::string(Echo(TextOf(labels["node.kubernetes.io/instance-type"]))));
  answer.set_region(std::string(Echo(TextOf(labels["topology.kubernetes.io/region"]))));
  answer.set_zone(std::string(Echo(TextOf(labels["topology.kubernetes.io/zone"]))));

  const auto since = [now](absl::Time start) {
    return absl::Trunc(std::max(now - start, absl::ZeroDuration()), absl::Seconds(1));
  };
  if (const auto created = TimeOf(machine.json["metadata"]["creationTimestamp"])) {
    SetDuration(since(*created), *answer.mutable_age());
  }
  AddDecidingAndOperation(machine, stage, now, answer);
  if (const std::optional<absl::Time> start = StartOf(machine, stage)) {
    SetDuration(since(*start), *answer.mutable_waiting_duration());
    if (stage.timeout != nullptr) {
      JudgeTimeout(machine, *stage.timeout, since(*start), in_transit, answer);
    }
  }
  return answer;
}

}  // namespace kverdict::causes::gardener
