#include "decisions/phase/core/validate.h"

#include "absl/strings/str_cat.h"
#include "decisions/phase/core/dialects.h"
#include "decisions/phase/core/phases.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict::phase {
namespace {

absl::Status CheckEnum(absl::string_view path, int number, bool (*is_defined)(int)) {
  if (is_defined(number)) return absl::OkStatus();
  return InvalidField(path, absl::StrCat(number, " is not a value of this enum"));
}

absl::Status CheckTime(absl::string_view path, const google::protobuf::Timestamp& time) {
  return IsValid(time) ? absl::OkStatus() : InvalidField(path, kInvalidTimestamp);
}

absl::Status CheckThreshold(absl::string_view path, const google::protobuf::Duration& threshold) {
  if (!IsValid(threshold)) return InvalidField(path, kInvalidDuration);
  if (ToDuration(threshold) > absl::ZeroDuration()) return absl::OkStatus();
  return InvalidField(path, absl::StrCat(absl::FormatDuration(ToDuration(threshold)),
                                         " is not positive; leave it unset for the default"));
}

absl::Status CheckEnums(const Request& request) {
  const v1::OpenShiftPhaseFacts& facts = request.openshift();
  KVERDICT_RETURN_IF_ERROR(
      CheckEnum("reported_phase", request.reported_phase(), v1::MachinePhase_IsValid));
  KVERDICT_RETURN_IF_ERROR(
      CheckEnum("provisioning_cause", request.provisioning_cause(), v1::ProvisioningCause_IsValid));
  KVERDICT_RETURN_IF_ERROR(
      CheckEnum("deletion_cause", request.deletion_cause(), v1::DeletionCause_IsValid));
  KVERDICT_RETURN_IF_ERROR(
      CheckEnum("openshift.instance", facts.instance(), v1::InstanceState_IsValid));
  KVERDICT_RETURN_IF_ERROR(CheckEnum("openshift.node", facts.node(), v1::NodePresence_IsValid));
  return CheckEnum("openshift.csr", facts.csr(), v1::CsrState_IsValid);
}

absl::Status CheckTimes(const Request& request) {
  KVERDICT_RETURN_IF_ERROR(CheckTime("create_time", request.create_time()));
  KVERDICT_RETURN_IF_ERROR(CheckTime("delete_time", request.delete_time()));
  KVERDICT_RETURN_IF_ERROR(CheckTime("last_update_time", request.last_update_time()));
  if (request.has_stuck_after()) {
    KVERDICT_RETURN_IF_ERROR(CheckThreshold("stuck_after", request.stuck_after()));
  }
  if (!request.has_deletion_stuck_after()) return absl::OkStatus();
  return CheckThreshold("deletion_stuck_after", request.deletion_stuck_after());
}

}  // namespace

absl::Status Validate(const Request& request) {
  const Dialect* dialect = DialectOf(request);
  if (dialect == nullptr) {
    return InvalidField("dialect", "set either openshift or cluster_api; an empty message will do");
  }
  KVERDICT_RETURN_IF_ERROR(CheckEnums(request));
  if (!dialect->has_phase(request.reported_phase())) {
    return InvalidField("reported_phase", absl::StrCat(PhaseName(request.reported_phase()),
                                                       " is a phase of Cluster API only, but ",
                                                       dialect->field, " is set"));
  }
  return CheckTimes(request);
}

}  // namespace kverdict::phase
