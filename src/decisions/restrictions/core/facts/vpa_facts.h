#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/amounts.h"

// What a VerticalPodAutoscaler shows of its own doings. It only earns notes.
namespace kverdict::restrictions {

struct VpaContainer {
  PerResource<Amount> target;
  PerResource<Amount> lower_bound;
  PerResource<Amount> upper_bound;
  PerResource<Amount> uncapped_target;
  // What `*` sets and the container's own policy does not, each as `key: value`.
  std::vector<std::string> not_inherited;
};

struct EvictionRequirement {
  PerResource<bool> resources = {};
  absl::string_view change;
};

struct VpaCondition {
  absl::string_view reason;
  absl::string_view message;
};

struct VpaFacts {
  enum class Mode : uint8_t { kPassive, kInitial, kUpdating };

  Mode mode = Mode::kPassive;  // Also if another VPA acts, or this one recommends nothing.
  bool gives_values = false;   // Whether the recommended values are its own.
  std::optional<int32_t> min_replicas;
  std::vector<EvictionRequirement> eviction_requirements;
  std::map<absl::string_view, VpaContainer> containers;

  // Each is set if that condition reports a fault.
  std::optional<VpaCondition> config_unsupported;
  std::optional<VpaCondition> no_pods_matched;
  std::optional<VpaCondition> low_confidence;
  std::optional<VpaCondition> no_recommendation;

  std::string workload_owner;    // The workload's controller as `Kind/name`, or empty.
  absl::string_view sample_pod;  // The name of the newest live Pod.
};

}  // namespace kverdict::restrictions
