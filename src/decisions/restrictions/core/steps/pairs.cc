// Step 6: a request and its limit, which steps 3 to 5 moved one at a time.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

void KeepPair(Evaluation& run, Container& container, Resource resource, Entry entry) {
  entry.container = container.name();
  entry.message +=
      KeptOutcome(run, NameOf(container), resource, container.values, container.current);
  run.ledger.Add(std::move(entry));
  container.Keep(resource);
}

// Moves one of the pair to `bound`, towards the other.
void Meet(Evaluation& run, Container& container, Field field, int64_t bound) {
  const Resource resource = ResourceOf(field);
  Proposal proposal = {run, container, field, container.values[field]};
  proposal.YieldTo(
      {.rule = rule::kRequestAboveLimit,
       .bound = bound,
       .reason = absl::StrCat("A request of ",
                              AmountText(resource, container.values[RequestOf(resource)]),
                              " would exceed its limit of ",
                              AmountText(resource, container.values[LimitOf(resource)]))});
  DropInsignificantChange(proposal);
  container.values[field] = proposal.value;
}

void Reconcile(Evaluation& run, Container& container, Resource resource) {
  const Field request = RequestOf(resource);
  const Field limit = LimitOf(resource);
  const auto proposed = [&](Field field) { return Level(field, container.values[field]); };
  const auto current = [&](Field field) { return Level(field, container.current[field]); };

  if (!container.values[request]) {
    KeepPair(run, container, resource,
             {.rule = rule::kLimitWithoutRequest,
              .resource = ToProto(limit),
              .message = "Kubernetes would copy a lone limit into the request"});
    return;
  }
  if (proposed(request) <= proposed(limit)) return;
  if (current(request) > current(limit)) {
    KeepPair(run, container, resource,
             {.rule = rule::kRequestAboveLimit,
              .resource = ToProto(resource),
              .message = "The request exceeds its limit already, and still would"});
    return;
  }
  // The limit gives up its decrease before the request gives up its increase.
  const int64_t least_limit = std::min(proposed(request), current(limit));
  if (proposed(limit) < least_limit) Meet(run, container, limit, least_limit);
  if (proposed(request) > proposed(limit)) Meet(run, container, request, proposed(limit));
}

}  // namespace

void ReconcileRequestsAndLimits(Evaluation& run) {
  for (Container& container : run.containers) {
    for (const Resource resource : kResources) {
      if (container.Changed(resource) && container.values[LimitOf(resource)]) {
        Reconcile(run, container, resource);
      }
    }
  }
}

}  // namespace kverdict::restrictions
