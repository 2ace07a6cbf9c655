#include "decisions/remediation/core/validate.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "values/errors.h"
#include "values/health_check/checks.h"
#include "values/health_check/dialect.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::remediation {
namespace {

absl::Status ValidateCounts(const v1::RemediationCounts& counts) {
  const auto negative = [](absl::string_view path, int32_t count) {
    return InvalidField(path, absl::StrCat(count, " is negative; give 0 or more"));
  };
  if (counts.total() < 0) return negative("counts.total", counts.total());
  if (counts.unhealthy() < 0) return negative("counts.unhealthy", counts.unhealthy());
  if (counts.pending() < 0) return negative("counts.pending", counts.pending());
  if (int64_t{counts.unhealthy()} + counts.pending() > counts.total()) {
    return InvalidField("counts", absl::StrCat(counts.unhealthy(), " unhealthy and ",
                                               counts.pending(), " pending exceed the total of ",
                                               counts.total(), "; count each machine once"));
  }
  return absl::OkStatus();
}

absl::Status ValidateCluster(const v1::EvaluateRemediationRequest& request) {
  if (!request.has_cluster()) {
    return InvalidField("cluster",
                        "required with Cluster API machines; say whether its control plane is "
                        "initialized and its infrastructure is ready");
  }
  if (!IsValid(request.cluster().control_plane_initialized_time())) {
    return InvalidField("cluster.control_plane_initialized_time", kInvalidTimestamp);
  }
  if (!IsValid(request.cluster().infrastructure_ready_time())) {
    return InvalidField("cluster.infrastructure_ready_time", kInvalidTimestamp);
  }
  return absl::OkStatus();
}

absl::Status ValidateConditions(const Conditions& conditions, int machine, absl::string_view key) {
  for (int i = 0; i < conditions.size(); ++i) {
    if (IsValid(conditions[i].last_transition_time())) continue;
    return InvalidField(
        absl::StrCat("machines[", machine, "].", key, "[", i, "].last_transition_time"),
        kInvalidTimestamp);
  }
  return absl::OkStatus();
}

absl::Status ValidateMachine(const v1::RemediationMachine& machine, int index) {
  const auto refuse = [index](absl::string_view key, absl::string_view problem) {
    return InvalidField(absl::StrCat("machines[", index, "].", key), problem);
  };
  if (machine.name().empty()) return refuse("name", "required; give the Machine's name");
  if (machine.node_state() == v1::NODE_STATE_UNSPECIFIED ||
      !v1::NodeState_IsValid(machine.node_state())) {
    return refuse("node_state",
                  "must be NODE_STATE_NOT_JOINED, NODE_STATE_PRESENT or NODE_STATE_DELETED");
  }
  if (!v1::ExternalRequestState_IsValid(machine.external_request())) {
    return refuse("external_request",
                  absl::StrCat(machine.external_request(), " is not a request's state"));
  }
  if (!IsValid(machine.create_time())) return refuse("create_time", kInvalidTimestamp);
  if (!IsValid(machine.infrastructure_ready_time())) {
    return refuse("infrastructure_ready_time", kInvalidTimestamp);
  }
  if (!IsValid(machine.last_update_time())) return refuse("last_update_time", kInvalidTimestamp);
  KVERDICT_RETURN_IF_ERROR(ValidateConditions(machine.conditions(), index, "conditions"));
  return ValidateConditions(machine.node_conditions(), index, "node_conditions");
}

}  // namespace

absl::Status ValidateFacts(const v1::EvaluateRemediationRequest& request) {
  if (!request.has_policy()) {
    return InvalidField("policy",
                        "required; an empty one lets every unhealthy machine be remediated");
  }
  if (!v1::RemediationDialect_IsValid(request.dialect())) {
    return InvalidField("dialect", absl::StrCat(request.dialect(), " is not a dialect"));
  }
  if (request.machines().empty()) return ValidateCounts(request.counts());

  if (request.has_counts()) {
    return InvalidField("counts", "cannot be given together with machines; send one or the other");
  }
  if (request.dialect() == v1::REMEDIATION_DIALECT_UNSPECIFIED) {
    const auto id_of = [](std::string* out, const Dialect* dialect) {
      *out += v1::RemediationDialect_Name(dialect->id);
    };
    return InvalidField("dialect", absl::StrCat("required with machines; give ",
                                                absl::StrJoin(kDialects, " or ", id_of)));
  }
  if (DialectOf(request.dialect()).has_clusters) {
    KVERDICT_RETURN_IF_ERROR(ValidateCluster(request));
  }
  for (int i = 0; i < request.machines_size(); ++i) {
    KVERDICT_RETURN_IF_ERROR(ValidateMachine(request.machines(i), i));
  }
  return absl::OkStatus();
}

absl::StatusOr<MachineOrder> OrderByName(const v1::EvaluateRemediationRequest& request) {
  const auto name = [&](int index) -> absl::string_view { return request.machines(index).name(); };
  MachineOrder order(request.machines_size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return name(a) < name(b); });

  const auto* twins = std::adjacent_find(order.begin(), order.end(),
                                         [&](int a, int b) { return name(a) == name(b); });
  if (twins == order.end()) return order;
  const auto [earlier, later] = std::minmax(twins[0], twins[1]);
  return InvalidField(absl::StrCat("machines[", later, "].name"),
                      absl::StrCat(Quoted(name(later)), " is also the name of machines[", earlier,
                                   "]; list each machine once"));
}

}  // namespace kverdict::remediation
