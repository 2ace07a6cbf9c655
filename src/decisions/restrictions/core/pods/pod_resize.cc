#include "decisions/restrictions/core/pods/pod_resize.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/pod.h"
#include "decisions/restrictions/core/steps/limit_ranges.h"
#include "decisions/restrictions/core/steps/memory_safety.h"
#include "decisions/restrictions/core/wording.h"
#include "values/interruption.h"
#include "values/json_writer.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

std::string Called(const RunningContainer& container) {
  return absl::StrCat("container ", Quoted(container.name));
}

bool SamePair(const Values& a, const Values& b, Resource resource) {
  return a[RequestOf(resource)] == b[RequestOf(resource)] &&
         a[LimitOf(resource)] == b[LimitOf(resource)];
}

// The first LimitRange that refuses a container's pair or the pod's totals, as a clause.
template <typename Items, typename PairOf>
std::string FirstBreach(const std::vector<Range>& of_container, const std::vector<Range>& of_pod,
                        const Named& resource, const Items& items, PairOf pair_of) {
  PodTotal requests;
  PodTotal limits;
  for (const auto& item : items) {
    const RequestAndLimit pair = pair_of(item);
    requests.Add(item.running->role, pair.request);
    limits.Add(item.running->role, pair.limit);
    for (const Range& range : of_container) {
      if (const std::optional<Entry> entry = Breach(range, resource, pair, "container")) {
        return absl::StrCat(entry->message, ", which ", Called(*item.running), " would breach");
      }
    }
  }
  for (const Range& range : of_pod) {
    const RequestAndLimit totals = {requests.total(), limits.total()};
    if (const std::optional<Entry> entry = Breach(range, resource, totals, "pod")) {
      return absl::StrCat(entry->message, ", which it would breach");
    }
  }
  return "";
}

RequestAndLimit OtherPair(const RunningContainer& container, absl::string_view resource) {
  const auto found = container.other_resources.find(resource);
  if (found == container.other_resources.end()) return {};
  const RequestAndLimit& own = found->second;
  return {own.request ? own.request : own.limit, own.limit};
}

void WriteSection(JsonWriter& json, absl::string_view name, Field (*field_of)(Resource),
                  const Values& written) {
  if (!written[field_of(kCpu)] && !written[field_of(kMemory)]) return;
  json.Key(name).BeginObject();
  for (const Resource resource : kResources) {
    const Amount amount = written[field_of(resource)];
    if (amount) json.Key(KeyOf(resource)).String(AmountText(resource, amount));
  }
  json.End();
}

void WriteContainer(JsonWriter& json, absl::string_view name, const Values& written) {
  json.BeginObject().Key("name").String(name).Key("resources").BeginObject();
  WriteSection(json, "limits", LimitOf, written);
  WriteSection(json, "requests", RequestOf, written);
  json.End().End();
}

}  // namespace

bool PodResize::Item::Changes(Resource resource) const {
  return !SamePair(before, after, resource);
}

PodResize::PodResize(const Evaluation& run, const RunningPod& pod, Values Container::* target)
    : run_(run), pod_(pod) {
  items_.reserve(pod.containers.size());
  for (const RunningContainer& running : pod.containers) {
    const Item& item = items_.emplace_back(ItemFor(running, target));
    needed_ |= item.removes || item.written != Values();
  }
}

PodResize::Item PodResize::ItemFor(const RunningContainer& running,
                                   Values Container::* target) const {
  Item item;
  item.running = &running;
  item.judged = run_.FindContainer(running.name);
  item.before = running.spec;
  for (const Resource resource : kResources) {
    Amount& request = item.before[RequestOf(resource)];
    if (!request) request = item.before[LimitOf(resource)];
  }
  for (const Resource resource : kResources) {
    if (item.judged == nullptr) break;
    const Values& wanted = item.judged->*target;
    if (SamePair(wanted, item.judged->current, resource)) continue;
    if (SamePair(wanted, item.before, resource)) continue;
    for (const Field field : {RequestOf(resource), LimitOf(resource)}) {
      item.written[field] = wanted[field];
      item.removes |= item.before[field] && !wanted[field];
    }
  }
  for (const Field field : kFields) {
    const Amount own = item.written[field] ? item.written[field] : item.before[field];
    item.after[field] = own ? own : run_.defaults[field];
  }
  return item;
}

std::string PodResize::Refusal() const {
  for (const auto test : {&PodResize::RefusalByPod, &PodResize::RefusalByContainers,
                          &PodResize::RefusalByQosClass, &PodResize::RefusalByLimitRanges,
                          &PodResize::RefusalByOtherResources, &PodResize::RefusalByMemorySafety}) {
    if (std::string reason = (this->*test)(); !reason.empty()) return reason;
  }
  return "";
}

std::string PodResize::RefusalByPod() const {
  if (pod_.windows) return "it is a Windows pod";
  if (pod_.pod_level_resources) return "it has spec.resources of its own";
  for (const RunningContainer& container : pod_.containers) {
    if (container.in_init_list() || !container.running || container.in_force) continue;
    return absl::StrCat("the status of ", Called(container),
                        " has no resources, so its node does not support resizing");
  }
  return "";
}

std::string PodResize::RefusalByContainers() const {
  for (const Item& item : items_) {
    const RunningContainer& running = *item.running;
    if (item.removes) {
      return absl::StrCat("a resize cannot remove a limit or request of ", Called(running));
    }
    if (running.is_plain_init() && item.after != item.before) {
      return absl::StrCat(item.written != Values() ? "the patch" : "a LimitRange's default",
                          " would change ", Called(running), ", which is a plain init container");
    }
    for (const Resource resource : kResources) {
      const Amount request = item.after[RequestOf(resource)];
      const Amount limit = item.after[LimitOf(resource)];
      if (!limit || request <= limit) continue;
      return absl::StrCat(Called(running), " would have a ", NameOf(RequestOf(resource)), " of ",
                          ValueText(RequestOf(resource), request), " above its limit of ",
                          ValueText(LimitOf(resource), limit));
    }
  }
  return "";
}

std::string PodResize::RefusalByQosClass() const {
  QosClass before;
  QosClass after;
  for (const Item& item : items_) {
    before.Add(item.before);
    after.Add(item.after);
  }
  if (before.name() == after.name()) return "";
  return absl::StrCat("its QoS class would change from ", before.name(), " to ", after.name());
}

std::string PodResize::RefusalByLimitRanges() const {
  for (const Resource resource : kResources) {
    std::string breach = FirstBreach(
        run_.container_ranges[resource], run_.pod_ranges[resource], {resource, NameOf(resource)},
        items_, [resource](const Item& item) {
          return RequestAndLimit{item.after[RequestOf(resource)], item.after[LimitOf(resource)]};
        });
    if (!breach.empty()) return breach;
  }
  return "";
}

std::string PodResize::RefusalByOtherResources() const {
  for (const auto& entry : run_.other_ranges) {
    const absl::string_view name = entry.first;
    const OtherRanges& ranges = entry.second;
    if (Interrupted(items_.size())) break;
    for (const Item& item : items_) {
      const RequestAndLimit own = OtherPair(*item.running, name);
      if ((own.request || !ranges.default_request) && (own.limit || !ranges.default_limit))
        continue;
      return absl::StrCat("a LimitRange would give ", Called(*item.running), " a default for ",
                          Echo(name), ", which a resize cannot change");
    }
    std::string breach =
        FirstBreach(ranges.of_container, ranges.of_pod, {kMemory, Echo(name)}, items_,
                    [name](const Item& item) { return OtherPair(*item.running, name); });
    if (!breach.empty()) return breach;
  }
  return "";
}

// The holds of step 4 tested a fall from the template's value, and the Pod's may be higher.
std::string PodResize::RefusalByMemorySafety() const {
  for (const Item& item : items_) {
    if (item.judged == nullptr) continue;
    const Values in_force = item.running->in_force.value_or(Values());
    for (const Field field : {kMemoryRequest, kMemoryLimit}) {
      const int64_t level = Level(field, item.after[field]);
      const int64_t from = std::max(Level(field, item.before[field]), in_force[field].value_or(0));
      if (item.after[field] == item.before[field] || level >= from) continue;
      const bool killed = WasKilledRecently(*item.judged, run_.now);
      if (!killed && level >= MemoryNeed(*item.judged)) continue;
      return absl::StrCat(
          "the ", NameOf(field), " of ", Called(*item.running), " would fall to ",
          ValueText(field, item.after[field]), ", though it ",
          killed ? "was recently killed for lack of memory"
                 : absl::StrCat("uses up to ", ValueText(field, item.judged->peak_memory)));
    }
  }
  return "";
}

const RunningContainer* PodResize::Restarted() const {
  for (const Item& item : items_) {
    for (const Resource resource : kResources) {
      if (item.Changes(resource) && item.running->restarts_on_resize[resource]) return item.running;
    }
  }
  return nullptr;
}

// In the Pod's own order: a patch in another would reorder its containers, which is refused.
std::string PodResize::Patch() const {
  JsonWriter json;
  json.BeginObject().Key("spec").BeginObject();
  for (const bool init : {false, true}) {
    bool opened = false;
    for (const Item& item : items_) {
      if (item.running->in_init_list() != init || item.written == Values()) continue;
      if (!std::exchange(opened, true)) {
        json.Key(init ? "initContainers" : "containers").BeginArray();
      }
      WriteContainer(json, item.running->name, item.written);
    }
    if (opened) json.End();
  }
  return std::move(json).Take();
}

}  // namespace kverdict::restrictions
