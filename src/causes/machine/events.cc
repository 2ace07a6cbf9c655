#include "causes/machine/events.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

using kube::Json;
using kube::Object;

std::optional<absl::Time> LastSeen(const Json& event) {
  return std::max({TimeOf(event["series"]["lastObservedTime"]), TimeOf(event["lastTimestamp"]),
                   TimeOf(event["deprecatedLastTimestamp"]), TimeOf(event["eventTime"]),
                   TimeOf(event["metadata"]["creationTimestamp"])});
}

// The step that an Event's reason says has failed.
v1::WaitingFor FailedStep(absl::string_view reason) {
  if (reason == "FailedCreate") return v1::WAITING_FOR_INSTANCE;
  if (reason == "FailedDelete") return v1::WAITING_FOR_INSTANCE_REMOVAL;
  return reason == "FailedDrainNode" ? v1::WAITING_FOR_DRAIN : v1::WAITING_FOR_UNSPECIFIED;
}

}  // namespace

WarningEvents::WarningEvents(const Scene& scene) : scene_(scene) {
  for (const Object* event : scene.index().All(kCoreEvents.kind)) {
    Add(*event, event->json["involvedObject"], TextOf(event->json["message"]));
  }
  for (const Object* event : scene.index().All(kNewerEvents.kind)) {
    Add(*event, event->json["regarding"], TextOf(event->json["note"]));
  }
}

void WarningEvents::Add(const Object& event, const Json& about, absl::string_view message) {
  if (TextOf(event.json["type"]) != "Warning" || TextOf(about["kind"]) != "Machine") return;
  const absl::string_view given = TextOf(about["namespace"]);
  const absl::string_view uid = TextOf(about["uid"]);
  for (const kube::Kind& kind : kMachineKinds) {
    if (!GroupOf(about).empty() && GroupOf(about) != kind.group) continue;
    const Object* machine = scene_.index().Find(kind, given.empty() ? event.namespace_name : given,
                                                TextOf(about["name"]));
    if (machine == nullptr || (!uid.empty() && !machine->uid.empty() && uid != machine->uid)) {
      continue;
    }
    by_machine_[machine].push_back({TextOf(event.json["reason"]), message, LastSeen(event.json)});
  }
}

void WarningEvents::Explain(const Machine& machine) const {
  const v1::WaitingFor step = machine.answer->waiting_for();
  const auto events = by_machine_.find(machine.object);
  if (events == by_machine_.end() || step == v1::WAITING_FOR_NOTHING) return;
  const Json& metadata = machine.object->json["metadata"];
  const std::optional<absl::Time> start =
      std::max(TimeOf(metadata["creationTimestamp"]), TimeOf(metadata["deletionTimestamp"]));

  const auto weight = [step](const Event& event) {
    return std::make_tuple(FailedStep(event.reason) == step, event.time, event.message);
  };
  const Event* best = nullptr;
  for (const Event& event : events->second) {
    const v1::WaitingFor failed = FailedStep(event.reason);
    const bool overcome = failed != v1::WAITING_FOR_UNSPECIFIED && failed != step &&
                          step != v1::WAITING_FOR_DELETE_REQUEST;
    if (overcome || (event.time && event.time < start)) continue;
    if (best == nullptr || weight(event) > weight(*best)) best = &event;
  }
  if (best == nullptr) return;
  Condition said;
  said.message = best->message;
  if (!best->message.empty() && IsQuotedIn(machine.findings(), said)) return;

  v1::Finding& finding = AddFinding(
      machine.findings(), rules::cause::kEvent,
      absl::StrCat("A Warning Event",
                   best->time ? absl::StrCat(" of ", Age(*best->time, scene_.now()), " ago") : "",
                   " reports ", OneLine(Echo(best->reason)), ": ", QuoteText(best->message), "."));
  const bool lasting = !start || scene_.now() - *start >= kGrace;
  const bool recent = !best->time || scene_.now() - *best->time < absl::Hours(1);
  if ((FailedStep(best->reason) == step && lasting) || (machine.answer->stuck() && recent)) {
    finding.set_severity(v1::SEVERITY_WARNING);
  }
}

}  // namespace kverdict::causes
