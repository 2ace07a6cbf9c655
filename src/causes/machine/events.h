#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "causes/scene.h"

namespace kverdict::causes {

inline constexpr kube::KindUse kCoreEvents = {{"", "Event", "events"}, R"(
    type, reason, message, lastTimestamp, deprecatedLastTimestamp, eventTime, series{lastObservedTime},
    involvedObject{apiVersion, apiGroup, kind, namespace, name, uid})"};
inline constexpr kube::KindUse kNewerEvents = {{"events.k8s.io", "Event", "events"}, R"(
    type, reason, note, lastTimestamp, deprecatedLastTimestamp, eventTime, series{lastObservedTime},
    regarding{apiVersion, apiGroup, kind, namespace, name, uid})"};

// Quotes the newest Warning Event of a Machine that waits.
class WarningEvents {
 public:
  explicit WarningEvents(const Scene& scene);

  void Explain(const Machine& machine) const;

 private:
  struct Event {
    absl::string_view reason;
    absl::string_view message;
    std::optional<absl::Time> time;
  };

  void Add(const kube::Object& event, const kube::Json& about, absl::string_view message);

  const Scene& scene_;
  absl::flat_hash_map<const kube::Object*, std::vector<Event>> by_machine_;
};

}  // namespace kverdict::causes
