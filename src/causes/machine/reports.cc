#include "causes/machine/reports.h"

#include <initializer_list>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

namespace rule = rules::cause;
using kube::Json;
using kube::Object;

void WarnIf(bool warn, v1::Finding& finding) {
  finding.set_severity(warn ? v1::SEVERITY_WARNING : v1::SEVERITY_NOTE);
}

Condition FirstFalse(const Object& object, std::initializer_list<absl::string_view> types) {
  for (const absl::string_view type : types) {
    if (Condition condition = ConditionOf(object, type); condition.is_false()) return condition;
  }
  return {};
}

// What a provider's own object says that the Machine does not repeat. Empty if nothing.
std::string FailureOn(const Object& object, const Condition& mirrored, absl::Time now) {
  const Json& status = object.json["status"];
  const absl::string_view message = TextOf(status["failureMessage"]);
  if (!message.empty() && message != mirrored.message) return "the failure " + QuoteText(message);
  for (const Json& entry : FirstEntries(status["conditions"])) {
    const Condition condition = ReadCondition(entry);
    const bool repeated = condition.message.empty() ? condition.reason == mirrored.reason
                                                    : absl::StrContains(Echo(mirrored.message),
                                                                        Echo(condition.message)) ||
                                                          condition.message == mirrored.message;
    if (IsBad(condition) && ReportsFailure(condition) && !repeated) return Quote(condition, now);
  }
  return "";
}

// `awaited`: the Machine's next step is this object's. If not, only a failure is worth a word.
void QuoteProviderObject(const Scene& scene, const Machine& machine, const Rule& cause,
                         const Json& reference, const Condition& condition, bool awaited) {
  Object named;
  named.group = GroupOf(reference);
  named.api_version = TextOf(reference["apiVersion"]);
  named.kind = TextOf(reference["kind"]);
  named.namespace_name = machine.object->namespace_name;
  named.name = TextOf(reference["name"]);
  const Object* found = FindProviderObject(scene, {named.group, named.kind}, machine, named.name);
  const bool failing = condition.present() && !condition.is_true();
  if (!failing && !awaited) return;
  const std::string own = found == nullptr ? "" : FailureOn(*found, condition, scene.now());
  const bool failed = !own.empty() || (failing && ReportsFailure(condition));
  if (!failed && !(failing && awaited)) return;

  const bool has_name = !named.kind.empty() && !named.name.empty();
  std::string message = has_name ? KindAndName(named) : "The Machine";
  absl::StrAppend(&message, " reports ", own, failing && !own.empty() ? "; " : "",
                  failing ? Quote(condition, scene.now()) : "", ".");
  v1::Finding& finding = AddFinding(machine.findings(), cause, std::move(message));
  const bool lost = machine.answer->phase() == v1::MACHINE_PHASE_RUNNING && condition.is_false() &&
                    HasLasted(condition, kGrace, scene.now());
  WarnIf(failed || lost || machine.answer->stuck(), finding);
  if (!has_name) return;
  kube::Relate(finding, found != nullptr ? *found : named);
  Suggest(finding, MakeCommand(KubectlOn("describe", named)));
}

void QuoteProviders(const Scene& scene, const Machine& machine) {
  const Object& object = *machine.object;
  const v1::WaitingFor step = machine.answer->waiting_for();
  const bool deleting = machine.answer->phase() == v1::MACHINE_PHASE_DELETING;
  const Json& spec = object.json["spec"];
  const Condition infrastructure = ConditionOf(object, "InfrastructureReady");
  if (!deleting || step == v1::WAITING_FOR_INSTANCE_REMOVAL) {
    const bool awaited = step == v1::WAITING_FOR_INSTANCE || step == v1::WAITING_FOR_PROVIDER_ID ||
                         step == v1::WAITING_FOR_INSTANCE_REMOVAL ||
                         (step != v1::WAITING_FOR_BOOTSTRAP_DATA && infrastructure.is_false());
    QuoteProviderObject(scene, machine, rule::kInfrastructure, spec["infrastructureRef"],
                        infrastructure, awaited);
  }
  if (step == v1::WAITING_FOR_BOOTSTRAP_DATA || step == v1::WAITING_FOR_INSTANCE ||
      step == v1::WAITING_FOR_NODE || step == v1::WAITING_FOR_BOOTSTRAP_REMOVAL) {
    Condition bootstrap = ConditionOf(object, "BootstrapConfigReady");
    if (!bootstrap.present()) bootstrap = ConditionOf(object, "BootstrapReady");
    QuoteProviderObject(scene, machine, rule::kBootstrap, spec["bootstrap"]["configRef"], bootstrap,
                        step == v1::WAITING_FOR_BOOTSTRAP_DATA);
  }
}

// A provider leaves an old failure in place, so it counts only while the Machine waits for it.
void QuoteProviderStatus(const Scene& scene, const Machine& machine) {
  const v1::WaitingFor step = machine.answer->waiting_for();
  const Json& status = machine.object->json["status"]["providerStatus"];
  const auto add = [&](absl::string_view report) -> v1::Finding& {
    return AddFinding(machine.findings(), rule::kProvider,
                      absl::StrCat("The provider reports ", report, "."));
  };
  const Condition exists = ConditionOf(*machine.object, "InstanceExists");
  if (exists.status == "Unknown") {
    add(Quote(exists, scene.now()))
        .set_remedy(
            "Check the credentials Secret that the providerSpec names, and that the "
            "controller reaches the cloud's API.");
    return;
  }
  for (const absl::string_view key : {"instanceState", "vmState"}) {
    const std::string state = absl::AsciiStrToLower(Echo(TextOf(status[key])));
    const bool off = state == "stopped" || state == "deallocated" || state == "poweredoff" ||
                     state == "shutoff" || state == "suspended" || state == "terminated";
    if (!off || step != v1::WAITING_FOR_NOTHING) continue;
    add(absl::StrCat("the instance as ", state))
        .set_remedy("Start the instance, or delete the Machine so that its owner replaces it.");
    return;
  }
  if (step == v1::WAITING_FOR_NOTHING || step == v1::WAITING_FOR_DRAIN) return;
  for (const Json& entry : FirstEntries(status["conditions"])) {
    const Condition condition = ReadCondition(entry);
    // Older providers set the status True for a failure too.
    if (!IsBad(condition) && !absl::EndsWith(condition.reason, "Failed")) continue;
    if (IsQuotedIn(machine.findings(), condition)) return;
    WarnIf(ReportsFailure(condition) || machine.answer->stuck(),
           add(Quote(condition, scene.now())));
    return;
  }
}

Condition DeletionCondition(const Machine& machine) {
  const Object& object = *machine.object;
  if (Condition deleting = ConditionOf(object, "Deleting"); deleting.is_true()) return deleting;
  switch (machine.answer->waiting_for()) {
    case v1::WAITING_FOR_PRE_DRAIN_HOOK:
      return FirstFalse(object, {"Drainable", "PreDrainDeleteHookSucceeded"});
    case v1::WAITING_FOR_DRAIN:
      return FirstFalse(object, {"Drained", "DrainingSucceeded"});
    case v1::WAITING_FOR_VOLUME_DETACH:
      return FirstFalse(object, {"VolumeDetachSucceeded"});
    case v1::WAITING_FOR_PRE_TERMINATE_HOOK:
      return FirstFalse(object, {"Terminable", "PreTerminateDeleteHookSucceeded"});
    default:
      return {};
  }
}

void QuoteDeletion(const Scene& scene, const Machine& machine) {
  const Condition condition = DeletionCondition(machine);
  if (!condition.present() || IsQuotedIn(machine.findings(), condition)) return;
  v1::Finding& finding =
      AddFinding(machine.findings(), rule::kDeletion,
                 absl::StrCat("The controller reports ", Quote(condition, scene.now()), "."));
  const v1::WaitingFor step = machine.answer->waiting_for();
  // The deciding finding names the hooks, and a condition without a message only names the step.
  const bool telling = machine.answer->blocking_hooks().empty() && !condition.message.empty();
  // Volumes detach within minutes, however long a drain may rightly take.
  const bool overdue = step == v1::WAITING_FOR_VOLUME_DETACH && condition.is_false() &&
                       HasLasted(condition, absl::Hours(1), scene.now());
  WarnIf(telling && (machine.answer->stuck() || overdue ||
                     (ReportsFailure(condition) && HasLasted(condition, kGrace, scene.now()))),
         finding);
  if (condition.message.empty()) {
    finding.set_remedy("Look again if it lasts: the controller names nothing in the way.");
  } else if (step == v1::WAITING_FOR_DRAIN && absl::StrContains(condition.message, "budget")) {
    finding.set_remedy("Bring the budget's other Pods back to health, or loosen the budget.");
    Suggest(finding, WorkloadCommand(*machine.object, "kubectl get poddisruptionbudgets -A"));
  } else if (step == v1::WAITING_FOR_VOLUME_DETACH) {
    finding.set_remedy("Find out why the storage driver does not detach them.");
    Suggest(finding, WorkloadCommand(*machine.object, "kubectl get volumeattachments"));
  }
}

}  // namespace

const Object* FindProviderObject(const Scene& scene, const kube::Kind& kind, const Machine& machine,
                                 absl::string_view name) {
  const Object* object = scene.index().Find(kind, machine.object->namespace_name, name);
  const kube::FieldSet* status = object == nullptr ? nullptr : object->fields->Member("status");
  return status != nullptr && status->Member("retryCount") != nullptr ? object : nullptr;
}

void QuoteControllers(const Scene& scene, const Machine& machine) {
  if (machine.answer->waiting_for() == v1::WAITING_FOR_UNPAUSE) return;
  if (machine.answer->phase() == v1::MACHINE_PHASE_DELETING) QuoteDeletion(scene, machine);
  if (machine.behaviours().has_provider_objects) {
    QuoteProviders(scene, machine);
  } else {
    QuoteProviderStatus(scene, machine);
  }
}

}  // namespace kverdict::causes
