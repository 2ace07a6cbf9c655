// The pipeline, and the response that it leaves.

#include <string>
#include <utility>

#include "decisions/restrictions/core/facts/dump_facts.h"
#include "decisions/restrictions/core/facts/read.h"
#include "decisions/restrictions/core/patch.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/totals.h"
#include "kverdict/restrictions.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

using Response = v1::ExplainRestrictionsResponse;

// Steps 3 to 5.
void RestrictEachField(Evaluation& run) {
  for (Container& container : run.containers) {
    if (container.frozen) continue;
    for (const Field field : kFields) {
      if (!IsRecommended(container, field)) continue;
      Proposal proposal = {run, container, field,
                           StartingValue(container, field, container.values)};
      ApplyClamps(proposal);
      ApplyHolds(proposal);
      DropInsignificantChange(proposal);
      container.values[field] = proposal.value;
    }
  }
}

// Steps 6 to 8.
void RestrictCombinations(Evaluation& run) {
  ReconcileRequestsAndLimits(run);
  CheckContainerRanges(run);
  CheckPod(run);
}

void WriteContainer(const Container& container, Response& response) {
  v1::ContainerSizing& out = *response.add_containers();
  out.set_name(container.name());
  out.set_injected(container.injected());
  v1::ResourceValues& current_out = *out.mutable_current();
  v1::ResourceValues& recommended_out = *out.mutable_recommended();
  v1::ResourceValues& effective_out = *out.mutable_effective();
  // An effective value is nearly always one of the other two, whose text it then takes.
  for (const Field field : kFields) {
    const Amount effective = container.values[field];
    bool effective_written = !effective;
    const auto write = [&](Amount amount, v1::ResourceValues& values) {
      if (!amount) return;
      const std::string text = AmountText(ResourceOf(field), amount);
      WriteText(field, text, values);
      if (amount == effective && !std::exchange(effective_written, true)) {
        WriteText(field, text, effective_out);
      }
    };
    write(container.current[field], current_out);
    write(container.recommended[field], recommended_out);
    if (!effective_written)
      WriteText(field, AmountText(ResourceOf(field), effective), effective_out);
  }
}

void WriteContainers(const Evaluation& run, Response& response) {
  for (const bool init : {true, false}) {
    for (const Container& container : run.containers) {
      if (!container.injected() && container.in_init_list() == init) {
        WriteContainer(container, response);
      }
    }
  }
  for (const Container* container : run.containers_by_name) {
    if (container->injected()) WriteContainer(*container, response);
  }
}

void WritePatches(Evaluation& run, Response& response) {
  std::string effective = WritePatch(run, &Container::values);
  if (!run.automated) {
    response.set_proposed_patch(std::move(effective));
  } else if (effective.empty()) {
    response.set_proposed_patch(WritePatch(run, &Container::permitted));
  } else {
    response.set_patch(std::move(effective));
  }
  if (!response.patch().empty()) {
    WritePodPatches(run, &Container::values, *response.mutable_pod_patches());
    WriteHistory(run, *response.mutable_history());
  } else if (!response.proposed_patch().empty()) {
    WritePodPatches(run, run.automated ? &Container::permitted : &Container::values,
                    *response.mutable_proposed_pod_patches());
  } else {
    return;
  }
  response.set_patch_type(PatchTypeOf(run));
}

v1::AutomationStatus StatusBySources(const Response& response) {
  bool system = false;
  bool user = false;
  for (const v1::Restriction& entry : response.restrictions()) {
    if (entry.effect() == v1::RESTRICTION_EFFECT_NOTE) continue;
    if (entry.rule() == rule::kInsignificantChange.id) continue;
    (entry.source() == v1::RESTRICTION_SOURCE_SYSTEM ? system : user) = true;
  }
  if (system && user) return v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER;
  if (system) return v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM;
  return user ? v1::AUTOMATION_STATUS_LIMITED_BY_USER : v1::AUTOMATION_STATUS_ACTIVE;
}

void Decide(Evaluation& run, Response& response) {
  const v1::AutomationStatus advice_status = DecideMode(run);
  FreezeContainers(run);
  RestrictEachField(run);
  RestrictCombinations(run);
  for (Container& container : run.containers) container.permitted = container.values;
  NoteQuotasWithoutRoomToSurge(run);
  const Delays delays = ApplyDelays(run);
  if (delays.any) RestrictCombinations(run);  // What may go now must also be valid by itself.
  const bool blocked = ApplyBlocks(run);

  WriteContainers(run, response);
  WritePatches(run, response);
  if (const Values claim = QuotaClaim(run); claim != Values()) {
    WriteValues(claim, *response.mutable_quota_claim());
  }
  AddNotes(run, response.patch_type() != v1::PATCH_TYPE_UNSPECIFIED);
  run.ledger.Close();
  if (!blocked && delays.first_due != kUnknownTime) {
    SetTimestamp(delays.first_due, *response.mutable_next_eligible_time());
  }
  response.set_automated(run.automated);
  if (!run.automated) {
    response.set_status(advice_status);
  } else if (delays.any && !blocked && response.patch().empty()) {
    response.set_status(v1::AUTOMATION_STATUS_DELAYED);
  } else {
    response.set_status(StatusBySources(response));
  }
}

absl::Status Explain(const v1::ExplainRestrictionsRequest& request, const DumpFacts* facts,
                     Response& response) {
  response.Clear();
  Evaluation run(request, response);
  KVERDICT_RETURN_IF_ERROR(ReadRequest(run));
  if (facts != nullptr) {
    run.nodes = &facts->nodes;
    run.pods = facts->pods;
    run.vpa = facts->vpa;
  }
  *response.mutable_evaluate_time() = request.now();
  response.set_recommendation_origin(request.recommendation_origin());
  Decide(run, response);
  WriteTotals(run, response);
  return absl::OkStatus();
}

}  // namespace

absl::Status ExplainInDump(const v1::ExplainRestrictionsRequest& request, const DumpFacts& facts,
                           Response& response) {
  return Explain(request, &facts, response);
}

}  // namespace kverdict::restrictions

namespace kverdict {

absl::Status ExplainRestrictions(const v1::ExplainRestrictionsRequest& request,
                                 v1::ExplainRestrictionsResponse& response) {
  return restrictions::Explain(request, nullptr, response);
}

}  // namespace kverdict
