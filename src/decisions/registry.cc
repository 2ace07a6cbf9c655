#include "decisions/registry.h"

#include <algorithm>
#include <array>

#include "decisions/mcm/decision.h"
#include "decisions/phase/decision.h"
#include "decisions/policy/decision.h"
#include "decisions/remediation/decision.h"
#include "decisions/restrictions/decision.h"
#include "kverdict/error.h"

namespace kverdict::decisions {

absl::Span<const Descriptor* const> All() {
  static const std::array kAll = {&Remediation(), &MachinePhase(), &McmReplicas(), &Restrictions(),
                                  &Policy()};
  static_assert(std::tuple_size_v<decltype(kAll)> == v1::Decision_MAX,
                "each decision needs a descriptor");
  return kAll;
}

const Descriptor* Find(v1::Decision decision) {
  for (const Descriptor* descriptor : All()) {
    if (descriptor->traits().decision == decision) return descriptor;
  }
  return nullptr;
}

bool IsWanted(const Descriptor& descriptor, const v1::DecideObjectsRequest& filters) {
  const auto& wanted = filters.decisions();
  if (wanted.empty()) return !descriptor.traits().on_request;
  return std::find(wanted.begin(), wanted.end(), descriptor.traits().decision) != wanted.end();
}

void ForEachRule(const v1::DecisionResult& result, FiredRule fired) {
  const Descriptor* descriptor = Find(result.decision());
  if (descriptor == nullptr || result.has_error()) return;
  descriptor->ForEachRule(descriptor->AnswerIn(result), fired);
}

void ForEachRule(const v1::DecideObjectsResponse& response, FiredRule fired) {
  for (const v1::DecisionResult& result : response.results()) ForEachRule(result, fired);
  FireEach(response.warnings(), fired);
}

void WithholdAll(const Doubt& doubt, v1::DecideObjectsResponse& response) {
  for (v1::DecisionResult& result : *response.mutable_results()) {
    const Descriptor* descriptor = Find(result.decision());
    if (descriptor == nullptr || result.has_error()) continue;
    const absl::Status status = descriptor->traits().withhold(doubt, result);
    if (status.ok()) continue;
    *result.mutable_error() = ToError(status);
    result.clear_versions();
  }
}

v1::Severity SeverityOf(const v1::DecisionResult& result) {
  v1::Severity worst = v1::SEVERITY_UNSPECIFIED;
  ForEachRule(result, [&worst](absl::string_view /*id*/, v1::Severity severity) {
    worst = std::max(worst, severity);
  });
  return worst;
}

}  // namespace kverdict::decisions
