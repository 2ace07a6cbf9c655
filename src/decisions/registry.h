// Every decision. Code outside a decision's folder learns about it here, and nowhere else.
#pragma once

#include "absl/types/span.h"
#include "decisions/descriptor.h"

namespace kverdict::decisions {

// In the order of a report's tables.
absl::Span<const Descriptor* const> All();

// Null for a decision that this release does not know, as a newer server may send.
const Descriptor* Find(v1::Decision decision);

// Whether a call with these filters makes the decision.
bool IsWanted(const Descriptor& descriptor, const v1::DecideObjectsRequest& filters);

// Which rules fired in a result. None for an error.
void ForEachRule(const v1::DecisionResult& result, FiredRule fired);

// The same for all results and the warnings.
void ForEachRule(const v1::DecideObjectsResponse& response, FiredRule fired);

// Takes every action out of the results of a server that did not weigh the doubt.
void WithholdAll(const Doubt& doubt, v1::DecideObjectsResponse& response);

// The worst of the rules that fired. Unspecified if none did.
v1::Severity SeverityOf(const v1::DecisionResult& result);

}  // namespace kverdict::decisions
