// What the caller has to remember of a patch, since kverdict stores nothing.

#include <algorithm>
#include <optional>
#include <tuple>

#include "decisions/restrictions/core/steps/steps.h"
#include "values/sizing/weekly_window.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

using Changes = google::protobuf::RepeatedPtrField<v1::ResourceChange>;

constexpr int kUsualChanges = 8;

absl::Time TimeOf(const v1::ResourceChange& change) {
  return ToTime(change.time()).value_or(absl::InfinitePast());
}

// Changes of one moment are ordered too, so that the caller's order leaves no trace.
Few<const v1::ResourceChange*> InOrder(const Changes& changes) {
  const auto key = [](const v1::ResourceChange* change) {
    return std::make_tuple(TimeOf(*change), absl::string_view(change->container()),
                           change->resource(), change->direction());
  };
  Few<const v1::ResourceChange*> ordered(changes.pointer_begin(), changes.pointer_end());
  std::sort(ordered.begin(), ordered.end(),
            [&key](const auto* a, const auto* b) { return key(a) < key(b); });
  return ordered;
}

void AddContainer(const Evaluation& run, const Container& container, v1::ResizeHistory& history) {
  Values original = container.original;
  for (const Field field : kFields) {
    if (original[field] || container.values[field] == container.current[field]) continue;
    if (container.current[field] > 0) original[field] = container.current[field];
  }
  const std::optional<absl::Time> removed =
      container.current[kCpuLimit] && !container.values[kCpuLimit]
          ? std::optional(run.now)
          : ToTime(container.facts->cpu_limit_remove_time());
  if (original == Values() && !removed) return;
  v1::ResizeHistory::Container& out = *history.add_containers();
  out.set_name(container.name());
  if (original != Values()) WriteValues(original, *out.mutable_original());
  if (removed) SetTimestamp(*removed, *out.mutable_cpu_limit_remove_time());
}

void AddOwnChanges(const Evaluation& run, const Container& container, Changes& changes) {
  for (const Field field : kFields) {
    if (container.values[field] == container.current[field]) continue;
    v1::ResourceChange& change = *changes.Add();
    change.mutable_time()->set_seconds(run.request.now().seconds());
    change.mutable_time()->set_nanos(run.request.now().nanos());
    change.set_container(container.name());
    change.set_resource(ToProto(field));
    change.set_direction(Level(field, container.values[field]) >
                                 Level(field, container.current[field])
                             ? v1::CHANGE_DIRECTION_INCREASE
                             : v1::CHANGE_DIRECTION_DECREASE);
  }
}

// The caps count this week's increases of two fields. The frequencies need only the latest change
// in each direction, which stays however old it is: the setting may be raised.
void AddEarlierChanges(const Evaluation& run, Changes& changes) {
  if (run.request.changes().empty()) return;
  absl::Time increase_known = absl::InfinitePast();
  absl::Time decrease_known = absl::InfinitePast();
  const auto rises = [](const v1::ResourceChange& change) {
    return change.direction() == v1::CHANGE_DIRECTION_INCREASE;
  };
  for (const v1::ResourceChange& own : changes) {
    (rises(own) ? increase_known : decrease_known) = run.now;
  }
  const absl::Time this_week = StartOfWeek(run.now);
  for (const v1::ResourceChange* earlier : InOrder(run.request.changes())) {
    const v1::ResourceChange& change = *earlier;
    const absl::Time time = TimeOf(change);
    absl::Time& known = rises(change) ? increase_known : decrease_known;
    const bool latest =
        time > known && time == (rises(change) ? run.last_increase : run.last_decrease);
    const bool capped = change.resource() == v1::RESOURCE_CPU_REQUEST ||
                        change.resource() == v1::RESOURCE_MEMORY_LIMIT;
    if (latest) known = time;
    if (latest || (rises(change) && capped && time >= this_week)) *changes.Add() = change;
  }
}

}  // namespace

void WriteHistory(const Evaluation& run, v1::ResizeHistory& history) {
  Changes& changes = *history.mutable_changes();
  changes.Reserve(kUsualChanges);
  for (const Container* container : run.containers_by_name) {
    AddContainer(run, *container, history);
    AddOwnChanges(run, *container, changes);
  }
  const int own = changes.size();
  AddEarlierChanges(run, changes);
  // The patch's own changes, all of this moment, go to their place in time.
  const auto earlier = changes.pointer_begin() + own;
  std::rotate(changes.pointer_begin(), earlier,
              std::partition_point(
                  earlier, changes.pointer_end(),
                  [&run](const v1::ResourceChange* change) { return TimeOf(*change) < run.now; }));
}

}  // namespace kverdict::restrictions
