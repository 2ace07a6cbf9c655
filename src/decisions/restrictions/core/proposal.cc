#include "decisions/restrictions/core/proposal.h"

#include <algorithm>

#include "absl/numeric/int128.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

bool IsRemoved(const Container& container, Field field) {
  return field == kCpuLimit && container.facts->remove_cpu_limit();
}

bool IsScaled(const Container& container, Field field) {
  return IsLimit(field) && container.facts->scale_limits() && container.current[field] &&
         container.given[RequestOf(ResourceOf(field))];
}

int64_t ScaledLimit(int64_t limit, int64_t old_request, int64_t new_request) {
  if (new_request == old_request) return limit;
  if (old_request == 0) return new_request;
  const absl::int128 scaled = absl::int128(limit) * new_request / old_request;
  // Not 0, which would mean no limit at all.
  return static_cast<int64_t>(std::clamp<absl::int128>(scaled, 1, kMaxQuantity));
}

}  // namespace

bool IsRecommended(const Container& container, Field field) {
  return container.given[field] || IsRemoved(container, field) || IsScaled(container, field);
}

Amount StartingValue(const Container& container, Field field, const Values& requests) {
  if (IsRemoved(container, field)) return std::nullopt;
  if (!IsScaled(container, field)) return container.given[field];
  const Field request = RequestOf(ResourceOf(field));
  return ScaledLimit(Level(field, container.current[field]),
                     Level(request, container.current[request]), Level(request, requests[request]));
}

Entry Proposal::EntryFor(const Objection& objection) const {
  const bool keeps = objection.bound == current();
  return {.rule = objection.rule,
          .effect = keeps ? v1::RESTRICTION_EFFECT_KEEP_CURRENT : v1::RESTRICTION_EFFECT_CLAMP,
          .container = container.name(),
          .resource = ToProto(field),
          .threshold = AmountText(resource(), objection.bound),
          .origin = objection.origin,
          .message = FieldMessage(run, objection.reason, container, field, value, objection.bound),
          .remedy = objection.remedy};
}

void Proposal::YieldTo(const Objection& objection) {
  run.ledger.Add(EntryFor(objection));
  value = objection.bound;
}

}  // namespace kverdict::restrictions
