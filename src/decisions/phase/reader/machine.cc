#include "decisions/phase/reader/machine.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "decisions/phase/core/dialects.h"
#include "decisions/phase/core/phases.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::phase {
namespace {

using kverdict::phase::Dialect;
using kverdict::phase::PhaseName;

v1::MachinePhase ReadPhase(const Field& field, const Dialect& dialect) {
  const absl::string_view text = field.String();
  std::string known;
  for (int number = v1::MachinePhase_MIN; number <= v1::MachinePhase_MAX; ++number) {
    const auto phase = static_cast<v1::MachinePhase>(number);
    if (!dialect.has_phase(phase)) continue;
    if (PhaseName(phase) == text) return phase;
    absl::StrAppend(&known, known.empty() ? "" : ", ", PhaseName(phase));
  }
  field.Fail(absl::StrCat(Quoted(text), " is not one of ", known));
  return v1::MACHINE_PHASE_UNSPECIFIED;
}

void ReadTime(const Field& field, google::protobuf::Timestamp& out) {
  if (const std::optional<absl::Time> time = field.Time()) SetTimestamp(*time, out);
}

}  // namespace

void ReadCommonFacts(const Field& machine, Request& request) {
  const Field metadata = machine["metadata"];
  ReadTime(metadata["creationTimestamp"], *request.mutable_create_time());
  ReadTime(metadata["deletionTimestamp"], *request.mutable_delete_time());
  if (metadata["ownerReferences"].ItemWith("kind", "MachineSet").present()) {
    request.set_provisioning_cause(v1::PROVISIONING_CAUSE_MACHINE_SET);
  }
  request.set_provider_id(std::string(machine["spec"]["providerID"].String()));

  const Field status = machine["status"];
  request.set_reported_phase(ReadPhase(status["phase"], *kverdict::phase::DialectOf(request)));
  ReadTime(status["lastUpdated"], *request.mutable_last_update_time());
  request.set_node_name(std::string(status["nodeRef"]["name"].String()));
}

bool IsConditionTrue(const Field& conditions, absl::string_view type) {
  return conditions.ItemWith("type", type)["status"].String() == "True";
}

}  // namespace kverdict::kube::phase
