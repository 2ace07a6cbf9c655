#include "causes/machine/health.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "causes/machine/cluster.h"
#include "causes/machine/node_health.h"
#include "causes/machine/reports.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

namespace rule = rules::cause;
using kube::Json;
using kube::Object;

// Of those that find the Machine unhealthy, the one that does most about it.
const Watch* Accuser(absl::Span<const Watch> watches) {
  const Watch* chosen = nullptr;
  for (const Watch& watch : watches) {
    if (watch.verdict == nullptr || watch.verdict->health() != v1::MACHINE_HEALTH_UNHEALTHY) {
      continue;
    }
    if (watch.verdict->action() != v1::REMEDIATION_ACTION_NONE) return &watch;
    if (chosen == nullptr) chosen = &watch;
  }
  return chosen;
}

absl::string_view Consequence(const Watch& watch) {
  switch (watch.verdict->action()) {
    case v1::REMEDIATION_ACTION_MARK_FOR_OWNER:
      return " It is due to be marked for its owner.";
    case v1::REMEDIATION_ACTION_DELETE_MACHINE:
      return " It is due to be deleted.";
    case v1::REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST:
    case v1::REMEDIATION_ACTION_ANNOTATE_EXTERNAL:
      return " It is due to be handed to an external controller.";
    default:
      return watch.answer->advisory() ? " That is only advice, as evidence is lacking." : "";
  }
}

void ReportVerdict(const Machine& machine, const Watch& watch) {
  const Object& check = *watch.health_check;
  v1::Finding& finding = AddFinding(machine.findings(), rule::kUnhealthy,
                                    absl::StrCat(KindAndName(check), " finds it unhealthy. ",
                                                 watch.verdict->message(), Consequence(watch)));
  kube::Relate(finding, check);
  if (watch.answer->allowed()) {
    const bool ownerless = machine.dialect().repair == v1::REMEDIATION_ACTION_DELETE_MACHINE &&
                           !watch.answer->advisory() &&
                           watch.verdict->action() == v1::REMEDIATION_ACTION_NONE &&
                           ControllerOf(*machine.object).type() == Json::Type::kNull;
    if (!ownerless) return;
    finding.mutable_message()->append(" It has no owner, so it is not replaced.");
    finding.set_remedy("Repair the host, or replace the Machine by hand.");
    return;
  }
  if (watch.answer->findings().empty()) return;
  const v1::Finding& gate = watch.answer->findings(0);
  v1::Finding& blocked =
      AddFinding(machine.findings(), rule::kRemediationBlocked,
                 absl::StrCat(KindAndName(check), " holds remediation back: ",
                              absl::StripPrefix(gate.message(), "Remediation is held back: ")),
                 gate.remedy());
  *blocked.mutable_commands() = gate.commands();
  kube::Relate(blocked, check);
}

void QuoteOwner(const Scene& scene, const Machine& machine) {
  const Condition condition = ConditionOf(*machine.object, "OwnerRemediated");
  if (!condition.is_false() || IsQuotedIn(machine.findings(), condition)) return;
  const v1::Finding* worked_out = machine.Find("owner.");
  if (worked_out != nullptr && condition.message.empty()) return;
  const Json& owner = ControllerOf(*machine.object);
  const std::string name =
      TextOf(owner["name"]).empty()
          ? "The Machine"
          : absl::StrCat(Echo(TextOf(owner["kind"])), "/", Echo(TextOf(owner["name"])));
  v1::Finding& finding =
      AddFinding(machine.findings(), rule::kOwnerReports,
                 absl::StrCat(name, " reports ", Quote(condition, scene.now()), "."));
  if (condition.message.empty()) {
    finding.set_remedy("Check that the owner's controller runs, and that nothing is paused.");
  }
  if (!HasLasted(condition, kGrace, scene.now())) finding.set_severity(v1::SEVERITY_NOTE);
}

void QuoteComponents(const Scene& scene, const Machine& machine) {
  if (machine.answer->phase() != v1::MACHINE_PHASE_RUNNING) return;
  for (const absl::string_view type : {"EtcdMemberHealthy", "EtcdPodHealthy", "APIServerPodHealthy",
                                       "ControllerManagerPodHealthy", "SchedulerPodHealthy"}) {
    const Condition condition = ConditionOf(*machine.object, type);
    if (!condition.is_false() || !HasLasted(condition, kGrace, scene.now())) continue;
    AddFinding(machine.findings(), rule::kComponentUnhealthy,
               absl::StrCat("The Machine reports ", Quote(condition, scene.now()), "."));
    return;
  }
}

// A deletion by hand skips the owner's check of the quorum.
void WarnOfQuorum(const Machine& machine) {
  for (v1::Finding& finding : machine.findings()) {
    const bool deletes = absl::StrContains(finding.remedy(), "delete the Machine") ||
                         finding.rule() == rule::kUnwatched.id;
    if (!deletes || !absl::StartsWith(finding.rule(), "cause.")) continue;
    finding.mutable_remedy()->insert(
        0, "It is of the control plane: delete it only if etcd keeps its quorum without it. ");
  }
}

const Object* ExternalRequestOf(const Scene& scene, const Machine& machine) {
  for (const Watch& watch : scene.WatchesOf(*machine.object)) {
    const Json& spec = watch.health_check->json["spec"];
    for (const Json* reference :
         {&spec["remediation"]["templateRef"], &spec["remediationTemplate"]}) {
      const kube::Kind kind = {GroupOf(*reference),
                               absl::StripSuffix(TextOf((*reference)["kind"]), "Template")};
      const Object* request = FindProviderObject(scene, kind, machine, machine.object->name);
      if (request != nullptr) return request;
    }
  }
  return nullptr;
}

std::string Progress(const Object& request, absl::Time now) {
  std::string text = absl::StrCat("The repair is left to ", KindAndName(request));
  if (const auto made = TimeOf(request.json["metadata"]["creationTimestamp"])) {
    absl::StrAppend(&text, ", made ", Age(*made, now), " ago");
  }
  const Json& status = request.json["status"];
  if (const absl::string_view phase = TextOf(status["phase"]); !phase.empty()) {
    absl::StrAppend(&text, ", in the phase ", QuoteText(Echo(phase)));
  }
  if (const Json& tries = status["retryCount"]; tries.type() == Json::Type::kInteger) {
    const Json& limit = request.json["spec"]["strategy"]["retryLimit"];
    const bool limited = limit.type() == Json::Type::kInteger;
    absl::StrAppend(&text, ", at retry ", tries.text(), limited ? " of " : "",
                    limited ? limit.text() : "");
  }
  return text + ".";
}

void QuoteExternalRemediation(const Scene& scene, const Machine& machine, const Watch* accuser) {
  const Object* request = ExternalRequestOf(scene, machine);
  std::string message = request == nullptr ? "" : Progress(*request, scene.now());
  for (const absl::string_view type :
       {"ExternallyRemediated", "ExternalRemediationTemplateAvailable",
        "ExternalRemediationRequestAvailable"}) {
    const Condition condition = ConditionOf(*machine.object, type);
    if (!condition.is_false()) continue;
    absl::StrAppend(&message, message.empty() ? "" : " ", "The Machine reports ",
                    Quote(condition, scene.now()), ".");
    break;
  }
  constexpr absl::string_view kAnnotation = "host.metal3.io/external-remediation";
  if (message.empty() && machine.dialect().repairs_by_annotation &&
      machine.object->json["metadata"]["annotations"].Find(kAnnotation) != nullptr) {
    message = absl::StrCat("The annotation ", kAnnotation, " asks for a reboot of its host.");
  }
  if (message.empty()) return;
  v1::Finding& finding =
      AddFinding(machine.findings(), rule::kExternalRemediation, std::move(message));
  // The request, or the condition, can outlast the repair.
  if (accuser == nullptr && !ConditionOf(*machine.object, "HealthCheckSucceeded").is_false()) {
    finding.set_severity(v1::SEVERITY_NOTE);
  }
  if (request == nullptr) return;
  kube::Relate(finding, *request);
  Suggest(finding, MakeCommand(KubectlOn("describe", *request)));
}

// For a sick Machine that health checks select, and none finds unhealthy.
void ExplainIdleWatch(const Machine& machine, absl::Span<const Watch> watches) {
  const auto judges = [](const Watch& watch) {
    return watch.verdict != nullptr && watch.verdict->health() != v1::MACHINE_HEALTH_SKIPPED;
  };
  const auto* judge = absl::c_find_if(watches, judges);
  const Watch& watch = judge != watches.end() ? *judge : watches.front();
  const std::string name = KindAndName(*watch.health_check);
  const auto add = [&](const Rule& cause, absl::string_view what,
                       absl::string_view remedy) -> v1::Finding& {
    v1::Finding& finding = AddFinding(machine.findings(), cause, absl::StrCat(name, what),
                                      std::string(remedy.empty() ? cause.remedy : remedy));
    kube::Relate(finding, *watch.health_check);
    return finding;
  };
  if (watch.answer == nullptr) {
    add(rule::kUnobserved, " selects it, but could not be decided.", "");
  } else if (watch.verdict == nullptr) {
    add(rule::kUnwatched, " selects it, but is paused.",
        "End the pause of the health check or its Cluster, or delete the Machine.");
  } else if (!judges(watch)) {
    add(rule::kUnwatched, " skips it, because of an annotation of the Machine.",
        "Remove its annotation cluster.x-k8s.io/skip-remediation or cluster.x-k8s.io/paused.");
  } else if (watch.verdict->health() == v1::MACHINE_HEALTH_HEALTHY) {
    add(rule::kUnwatched, " selects it, but none of its checks objects to this.",
        "Add the Node's condition to the health check, or delete the Machine.");
  } else {
    add(rule::kUnhealthy, " does not count it as unhealthy yet. " + watch.verdict->message(),
        "Wait for the timeout.")
        .set_severity(v1::SEVERITY_NOTE);
  }
}

void ExplainUnwatched(const Scene& scene, const Machine& machine, const NearMisses& near_misses,
                      bool sick) {
  const absl::Span<const Watch> watches = scene.WatchesOf(*machine.object);
  if (!watches.empty()) {
    if (sick) ExplainIdleWatch(machine, watches);
    return;
  }
  if (!sick && !machine.answer->stuck()) return;
  // Only a health check writes that, so the input merely lacks it.
  if (ConditionOf(*machine.object, "HealthCheckSucceeded").present() ||
      ConditionOf(*machine.object, "OwnerRemediated").present()) {
    if (sick) near_misses.ExplainSick(machine);
    return;
  }
  if (near_misses.ExplainSick(machine) || !sick) return;
  if (scene.KnowsAllWatchesOf(*machine.object)) {
    AddFinding(machine.findings(), rule::kUnwatched, "No health check in the input selects it.");
  } else {
    AddFinding(machine.findings(), rule::kUnobserved,
               "The input does not show whether a health check selects it.");
  }
}

}  // namespace

void ExplainHealth(Scene& scene, const Machine& machine, const NearMisses& near_misses) {
  if (machine.answer->phase() == v1::MACHINE_PHASE_DELETING) return;
  const bool sick = ExplainNode(scene, machine);
  const absl::Span<const Watch> watches = scene.WatchesOf(*machine.object);
  const Watch* accuser = Accuser(watches);
  const auto has_verdict = [](const Watch& watch) { return watch.verdict != nullptr; };
  if (accuser != nullptr) {
    ReportVerdict(machine, *accuser);
  } else if (absl::c_none_of(watches, has_verdict)) {
    const Condition judged = ConditionOf(*machine.object, "HealthCheckSucceeded");
    if (judged.is_false()) {
      AddFinding(machine.findings(), rule::kUnhealthy,
                 absl::StrCat("A health check reports ", Quote(judged, scene.now()), "."));
    }
  }
  if (!sick) QuoteComponents(scene, machine);
  QuoteOwner(scene, machine);
  QuoteExternalRemediation(scene, machine, accuser);
  if (accuser == nullptr) ExplainUnwatched(scene, machine, near_misses, sick);
  if (IsControlPlane(*machine.object)) WarnOfQuorum(machine);
}

}  // namespace kverdict::causes
