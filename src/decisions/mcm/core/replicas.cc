#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/mcm/core/situation.h"
#include "decisions/mcm/rules.h"
#include "kverdict/mcm.h"
#include "values/errors.h"
#include "values/finding.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict {
namespace {

namespace rule = rules::mcm;
using mcm::Situation;
using Request = v1::ComputeMcmReplicasRequest;

struct Verdict {
  int32_t replicas;
  const Rule* rule;
  std::string message;
};

absl::Status CheckCount(absl::string_view path, int32_t count) {
  if (count >= 0) return absl::OkStatus();
  return InvalidField(path, absl::StrCat(count, " is negative; give 0 or more"));
}

absl::Status Validate(const Request& request) {
  KVERDICT_RETURN_IF_ERROR(RequireNow(request.now()).status());
  if (!v1::ShootOperation_IsValid(request.last_operation_type())) {
    return InvalidField("last_operation_type",
                        absl::StrCat(request.last_operation_type(), " is not a ShootOperation"));
  }
  if (!v1::ShootOperationState_IsValid(request.last_operation_state())) {
    return InvalidField("last_operation_state", absl::StrCat(request.last_operation_state(),
                                                             " is not a ShootOperationState"));
  }
  KVERDICT_RETURN_IF_ERROR(
      CheckCount("machines.deployment_replicas", request.machines().deployment_replicas()));
  KVERDICT_RETURN_IF_ERROR(
      CheckCount("machines.machine_objects", request.machines().machine_objects()));
  if (request.has_deployment() && !request.deployment().has_replicas()) {
    return InvalidField("deployment.replicas",
                        "required with deployment; give its spec.replicas, even if that is 0");
  }
  return CheckCount("deployment.replicas", request.deployment().replicas());
}

// What to do in the Shoot's control-plane namespace: `kubectl <command> -n <namespace> <flags>`.
struct SeedRemedy {
  absl::string_view text;
  absl::string_view command;
  absl::string_view flags;
};

constexpr SeedRemedy kFetchMachines = {
    "Add the seed's MachineDeployment and Machine objects",
    "get machinedeployments.machine.sapcloud.io,machines.machine.sapcloud.io", "-o yaml"};

v1::Finding& AddSeedFinding(const Request& request, Findings& findings, const Rule& fired,
                            std::string message, const SeedRemedy& remedy) {
  const std::string& name = request.control_plane_namespace();
  v1::Finding& finding = AddFinding(findings, fired, std::move(message), std::string(remedy.text));
  Suggest(finding, MakeCommand(absl::StrCat("kubectl ", remedy.command, " -n ",
                                            name.empty() ? "NAMESPACE" : ShellWord(Echo(name)), " ",
                                            remedy.flags),
                               v1::TARGET_CLUSTER_SEED));
  return finding;
}

std::string MachinesExistMessage(const Request& request) {
  const v1::ShootMachines& machines = request.machines();
  return absl::StrCat("The Shoot has ", Counted(machines.machine_objects(), "Machine object"),
                      " and its MachineDeployments report ",
                      Counted(machines.deployment_replicas(), "replica"),
                      request.hibernation_enabled() ? "; only MCM can delete them for hibernation."
                                                    : "; MCM has to look after them.");
}

Verdict Decide(const Request& request, const Situation& shoot) {
  const bool creating = shoot.operation == v1::SHOOT_OPERATION_CREATE;
  const bool deleting = shoot.operation == v1::SHOOT_OPERATION_DELETE;
  const bool restoring = shoot.operation == v1::SHOOT_OPERATION_RESTORE;

  if (request.workerless() && shoot.evidence != v1::MACHINE_EVIDENCE_SOME) {
    return {0, &rule::kWorkerless, "The Shoot has no workers that Gardener manages."};
  }
  if (deleting && request.force_deletion()) {
    return {0, &rule::kForceDeletion,
            "The Shoot is deleted by force, which abandons its machines."};
  }
  if (deleting) {
    return {1, &rule::kDeleting, "The Shoot is being deleted; only MCM can delete its machines."};
  }
  if (shoot.operation == v1::SHOOT_OPERATION_MIGRATE) {
    return {0, &rule::kMigrating,
            request.last_operation_type() == v1::SHOOT_OPERATION_MIGRATE
                ? "The Shoot is leaving its seed; its machines must be left alone."
                : "The Shoot's spec names another seed than its status, so it migrates next; its "
                  "machines must then be left alone."};
  }
  if (request.deployment().meltdown_protection() && shoot.meltdown_possible) {
    const int32_t held_at = request.deployment().replicas();
    return {held_at, &rule::kMeltdownProtection,
            absl::StrCat("Meltdown protection holds MCM at ", Counted(held_at, "replica"), ".")};
  }
  // In a restore, Machine objects come back one by one and do not show that MCM may start.
  if (request.machines().deployment_replicas() > 0 ||
      (request.machines().machine_objects() > 0 && !restoring)) {
    return {1, &rule::kMachinesExist, MachinesExistMessage(request)};
  }
  if (shoot.evidence == v1::MACHINE_EVIDENCE_UNKNOWN && request.hibernation_enabled() &&
      !restoring && (request.hibernated() || creating)) {
    return {
        1, &rule::kMachinesUnknown,
        "Hibernation is enabled, but machines may be left; MCM stays up so as not to strand them."};
  }
  if (shoot.hibernation == v1::HIBERNATION_STATE_HIBERNATED) {
    return {0, &rule::kHibernated, "The Shoot is hibernated."};
  }
  if (request.hibernation_enabled() && creating) {
    return {0, &rule::kCreatedHibernated, "The Shoot is created hibernated and has no machines."};
  }
  if (shoot.hibernation == v1::HIBERNATION_STATE_HIBERNATING) {
    return {1, &rule::kHibernating, "Hibernation is enabled but has not finished."};
  }
  if (shoot.hibernation == v1::HIBERNATION_STATE_WAKING_UP) {
    return {1, &rule::kWakingUp, "The Shoot is waking up and needs MCM to create its machines."};
  }
  if (restoring) {
    return {0, &rule::kRestoring,
            "The Shoot is being restored; MCM would take VMs without Machine objects for orphans."};
  }
  return {1, &rule::kAwake, "The Shoot is awake."};
}

void AddDecidingFinding(const Request& request, Verdict& verdict, Findings& findings) {
  const bool unknown = verdict.rule == &rule::kMachinesUnknown;
  v1::Finding& finding = unknown ? AddSeedFinding(request, findings, *verdict.rule,
                                                  std::move(verdict.message), kFetchMachines)
                                 : AddFinding(findings, *verdict.rule, std::move(verdict.message));
  // MCM is kept up although the Shoot asks to sleep, or even says that it does.
  const bool left_behind = verdict.rule == &rule::kMachinesExist && request.hibernation_enabled() &&
                           request.hibernated();
  if (unknown || left_behind) finding.set_severity(v1::SEVERITY_WARNING);
}

void RemarkOnEvidence(const Request& request, const Situation& shoot, const Rule* decided,
                      Findings& findings) {
  if (shoot.evidence == v1::MACHINE_EVIDENCE_UNKNOWN &&
      (decided == &rule::kMeltdownProtection || decided == &rule::kHibernated ||
       decided == &rule::kRestoring)) {
    AddSeedFinding(request, findings, rule::kMachinesUnknown,
                   "The machines were not looked at; once they are, the answer could be 1 or 0.",
                   kFetchMachines);
  }
  if (shoot.evidence_inferred &&
      (decided == &rule::kHibernated || decided == &rule::kCreatedHibernated)) {
    AddSeedFinding(
        request, findings, rule::kNoMachinesInferred,
        request.never_started()
            ? "No machines were counted; none are assumed, as no operation has started."
            : "No machines were counted; none are assumed, as the hibernation succeeded.",
        kFetchMachines);
  }
  if (!request.has_deployment() && shoot.meltdown_possible &&
      (decided == &rule::kMachinesExist || decided == &rule::kAwake)) {
    AddSeedFinding(request, findings, rule::kMeltdownUnchecked,
                   "MCM's Deployment was not looked at; it may be held down on purpose.",
                   {"Add it from the seed before you scale up",
                    "get deployment machine-controller-manager", "-o yaml"});
  }
}

void RemarkOnControlPlane(const Request& request, Findings& findings) {
  if (request.hibernation_enabled() && request.has_deployment() &&
      request.deployment().replicas() == 0) {
    AddSeedFinding(
        request, findings, rule::kScaledDown,
        "Hibernation is stuck: MCM is at 0 replicas, so nothing deletes the machines.",
        {"Start it in the seed", "scale deployment machine-controller-manager", "--replicas=1"});
  }
  if (request.api_server_scaled_down()) {
    AddSeedFinding(request, findings, rule::kApiServerDown,
                   "kube-apiserver is at 0 replicas, and MCM cannot work without it.",
                   {"Start it in the seed, after its etcd if that is down",
                    "scale deployment kube-apiserver", "--replicas=1"});
  }
}

void RemarkOnLegacy(const Situation& shoot, const Verdict& verdict, Findings& findings) {
  if (verdict.replicas == shoot.legacy_replicas) return;
  if (verdict.rule == &rule::kMachinesExist) {
    AddFinding(findings, rule::kLegacyStuck,
               "Gardener's old replica function gives 0 here, which strands the machines and "
               "leaves hibernation stuck.");
  } else {
    AddFinding(findings, rule::kLegacyDiffers,
               absl::StrCat("Gardener's old replica function gives ", shoot.legacy_replicas,
                            " here, not ", verdict.replicas, "."));
  }
}

}  // namespace

absl::Status ComputeMcmReplicas(const Request& request, v1::ComputeMcmReplicasResponse& response) {
  response.Clear();
  KVERDICT_RETURN_IF_ERROR(Validate(request));
  const Situation shoot = mcm::SituationOf(request);
  Verdict verdict = Decide(request, shoot);

  response.set_replicas(verdict.replicas);
  response.set_decided_by(verdict.rule->id.data(), verdict.rule->id.size());
  response.set_legacy_replicas(shoot.legacy_replicas);
  response.set_hibernation_state(shoot.hibernation);
  response.set_operation(shoot.operation);
  response.set_machine_evidence(shoot.evidence);
  *response.mutable_evaluate_time() = request.now();

  Findings& findings = *response.mutable_findings();
  AddDecidingFinding(request, verdict, findings);
  RemarkOnEvidence(request, shoot, verdict.rule, findings);
  if (verdict.rule == &rule::kMachinesExist) RemarkOnControlPlane(request, findings);
  RemarkOnLegacy(shoot, verdict, findings);
  return absl::OkStatus();
}

}  // namespace kverdict
