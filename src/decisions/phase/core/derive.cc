#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "decisions/phase/core/dialects.h"
#include "decisions/phase/core/phases.h"
#include "decisions/phase/core/steps.h"
#include "decisions/phase/core/validate.h"
#include "kverdict/phase.h"
#include "values/errors.h"

namespace kverdict {
namespace phase {
namespace {

// Those of OpenShift's alerts.
constexpr absl::Duration kDefaultStuckAfter = absl::Hours(1);
constexpr absl::Duration kDefaultDeletionStuckAfter = absl::Hours(6);

bool IsMarked(const Request& request) {
  return DialectOf(request)->empty_delete_annotation_marks ? request.has_delete_annotation()
                                                           : !request.delete_annotation().empty();
}

v1::DeletionCause DeletionCauseOf(const Request& request) {
  if (!IsBeingDeleted(request)) return v1::DELETION_CAUSE_UNSPECIFIED;
  if (request.deletion_cause() != v1::DELETION_CAUSE_UNSPECIFIED) return request.deletion_cause();
  return IsMarked(request) ? v1::DELETION_CAUSE_DELETE_ANNOTATION : v1::DELETION_CAUSE_UNSPECIFIED;
}

std::optional<absl::Time> WaitingSince(const Request& request, v1::MachinePhase phase) {
  if (phase == v1::MACHINE_PHASE_DELETING) return ToTime(request.delete_time());
  if (phase == v1::MACHINE_PHASE_RUNNING || phase == v1::MACHINE_PHASE_UPDATING) {
    return std::nullopt;
  }
  if (request.node_name().empty()) return ToTime(request.create_time());
  // It ran once, so its age says nothing.
  if (phase == request.reported_phase()) return ToTime(request.last_update_time());
  return std::nullopt;
}

absl::Duration StuckAfter(const Request& request, v1::MachinePhase phase) {
  if (phase == v1::MACHINE_PHASE_DELETING) {
    return request.has_deletion_stuck_after() ? ToDuration(request.deletion_stuck_after())
                                              : kDefaultDeletionStuckAfter;
  }
  return request.has_stuck_after() ? ToDuration(request.stuck_after()) : kDefaultStuckAfter;
}

void SetTimes(const Request& request, absl::Time now, Response& response) {
  const auto seconds_since = [now](absl::Time start) {
    return absl::ToInt64Seconds(std::max(now - start, absl::ZeroDuration()));
  };
  if (const std::optional<absl::Time> created = ToTime(request.create_time())) {
    response.mutable_age()->set_seconds(seconds_since(*created));
  }
  if (const std::optional<absl::Time> since = WaitingSince(request, response.phase())) {
    response.mutable_waiting_duration()->set_seconds(seconds_since(*since));
    response.set_stuck(ToDuration(response.waiting_duration()) >=
                       StuckAfter(request, response.phase()));
  }
  *response.mutable_evaluate_time() = request.now();
}

void SetBlockingHooks(const Request& request, Response& response) {
  const bool before_drain = response.waiting_for() == v1::WAITING_FOR_PRE_DRAIN_HOOK;
  if (!before_drain && response.waiting_for() != v1::WAITING_FOR_PRE_TERMINATE_HOOK) return;
  for (const std::string& hook :
       before_drain ? request.pre_drain_hooks() : request.pre_terminate_hooks()) {
    response.add_blocking_hooks(std::string(Echo(hook)));
  }
}

void SetEchoes(const Request& request, Response& response) {
  response.set_reported_phase(request.reported_phase());
  response.set_provisioning_cause(request.provisioning_cause());
  response.set_deletion_cause(DeletionCauseOf(request));
  if (const absl::string_view type = Echo(request.instance_type()); !type.empty()) {
    response.set_instance_type(type.data(), type.size());
  }
  if (const absl::string_view region = Echo(request.region()); !region.empty()) {
    response.set_region(region.data(), region.size());
  }
  if (const absl::string_view zone = Echo(request.zone()); !zone.empty()) {
    response.set_zone(zone.data(), zone.size());
  }
}

std::string ErrorText(const Request& request) {
  if (request.error_reason().empty()) return Quoted(request.error_message());
  if (request.error_message().empty()) return std::string(Echo(request.error_reason()));
  return absl::StrCat(Echo(request.error_reason()), ": ", Quoted(request.error_message()));
}

void AddDecidingFinding(const Request& request, Verdict& verdict, Response& response) {
  std::string& message = verdict.message;
  if (verdict.phase == v1::MACHINE_PHASE_FAILED && HasError(request)) {
    absl::StrAppend(&message, " Its error is ", ErrorText(request), ".");
  }
  const StepText& step = TextOf(verdict.step);
  if (!step.awaited.empty()) {
    absl::StrAppend(&message, " It is waiting for ", step.awaited,
                    response.blocking_hooks().empty() ? "" : ": ",
                    absl::StrJoin(response.blocking_hooks(), ", "), ".");
  }
  const StepRemedy& preferred = step.*DialectOf(request)->remedy;
  const StepRemedy& remedy = preferred.text.empty() ? step.remedy : preferred;
  v1::Finding& finding = AddFinding(*response.mutable_findings(), *verdict.rule, std::move(message),
                                    std::string(remedy.text));
  if (!remedy.command.empty())
    Suggest(finding, MakeCommand(std::string(remedy.command), remedy.cluster));
}

void RemarkOnTransition(Response& response) {
  if (!response.drifted()) return;
  const absl::string_view from = PhaseName(response.reported_phase());
  AddFinding(*response.mutable_findings(), rule::kPhaseDrift,
             absl::StrCat("The Machine reports ", from.empty() ? "no phase" : from,
                          ", but its facts give ", response.phase_name(), "."));
  if (response.transition_legal()) return;
  AddFinding(*response.mutable_findings(), rule::kIllegalTransition,
             absl::StrCat("A Machine does not go from ", from, " to ", response.phase_name(), "."));
}

void Remark(const Request& request, Response& response) {
  RemarkOnTransition(response);
  Findings& findings = *response.mutable_findings();
  const v1::MachinePhase phase = response.phase();
  if (response.stuck()) {
    AddFinding(
        findings, rule::kStuck,
        absl::StrCat("The Machine has been waiting for ",
                     DurationText(ToDuration(response.waiting_duration())),
                     "; it counts as stuck after ", DurationText(StuckAfter(request, phase)), "."));
  }
  if (HasError(request) && phase != v1::MACHINE_PHASE_FAILED &&
      phase != v1::MACHINE_PHASE_DELETING) {
    AddFinding(findings, rule::kProviderError,
               absl::StrCat("The Machine carries the error ", ErrorText(request), "."));
  }
  if (IsMarked(request) && !IsBeingDeleted(request)) {
    AddFinding(findings, rule::kMarkedForDeletion,
               "The delete annotation deletes nothing, but puts the Machine first in line at the "
               "next scale-down.");
  }
}

}  // namespace
}  // namespace phase

absl::Status DeriveMachinePhase(const v1::DeriveMachinePhaseRequest& request,
                                v1::DeriveMachinePhaseResponse& response) {
  response.Clear();
  const absl::StatusOr<absl::Time> now = RequireNow(request.now());
  KVERDICT_RETURN_IF_ERROR(now.status());
  KVERDICT_RETURN_IF_ERROR(phase::Validate(request));
  const phase::Dialect& dialect = *phase::DialectOf(request);
  phase::Verdict verdict = dialect.decide(request);

  response.set_phase(verdict.phase);
  const absl::string_view name = phase::PhaseName(verdict.phase);
  response.set_phase_name(name.data(), name.size());
  response.set_decided_by(verdict.rule->id.data(), verdict.rule->id.size());
  response.set_drifted(verdict.phase != request.reported_phase());
  response.set_transition_legal(phase::IsLegalTransition(request.reported_phase(), verdict.phase));
  response.set_waiting_for(verdict.step);
  phase::SetBlockingHooks(request, response);
  phase::SetTimes(request, *now, response);
  phase::SetEchoes(request, response);

  phase::AddDecidingFinding(request, verdict, response);
  phase::Remark(request, response);
  if (dialect.remark != nullptr) dialect.remark(request, *verdict.rule, response);
  return absl::OkStatus();
}

}  // namespace kverdict
